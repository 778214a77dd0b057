import { compileSource } from '../c/compile';
import type { FrontEnd } from '../language';
import { OPENCL_C } from './dialect';

export const OPENCL_FRONT_END: FrontEnd = {
  id: 'opencl',
  terms: OPENCL_C.terms,
  compile: (source, defines, headers) => compileSource(OPENCL_C, source, defines, headers),
};
