import { editorSupport } from '../c/editor';
import { builtinsOf } from './builtins/table';
import { NVIDIA } from './device';
import { CUDA_GRAMMAR } from './grammar';
import { vocabularyOf } from './vocabulary';

export const CUDA_EDITOR = editorSupport(CUDA_GRAMMAR, { vocabulary: vocabularyOf(NVIDIA), ...builtinsOf(NVIDIA) });
