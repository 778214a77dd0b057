import type { Language } from '../language';
import { OPENCL_EDITOR } from './editor';
import { OPENCL_FRONT_END } from './front-end';

export const OPENCL: Language = { ...OPENCL_FRONT_END, editor: OPENCL_EDITOR };
