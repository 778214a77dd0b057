import { spellInC } from '../c/edit/spell';
import type { Language } from '../language';
import { CUDA_EDITOR } from './editor';
import { CUDA_FRONT_END } from './front-end';
import { CUDA_PHRASES } from './phrasebook';
import { CUDA_RESCUER } from './rescuer';
import { standaloneCuda } from './standalone';

export const CUDA: Language = {
  ...CUDA_FRONT_END,
  editor: CUDA_EDITOR,
  spell: (repair, compiled) => spellInC(CUDA_PHRASES, repair, compiled),
  standalone: standaloneCuda,
  rescuer: CUDA_RESCUER,
};
