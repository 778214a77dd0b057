import type { Language } from './language';
import { OPENCL } from './opencl/language';

/** The whole of the language. The first download must not import this; it has `compile.ts`. */
export const LANGUAGE: Language = OPENCL;
