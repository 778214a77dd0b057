import { compileSource } from '../c/compile';
import type { FrontEnd } from '../language';
import { CUDA_CPP, dialectOf } from './dialect';

export const CUDA_FRONT_END: FrontEnd = {
  id: 'cuda',
  terms: CUDA_CPP.terms,
  compile: (source, defines, headers, kernels) =>
    compileSource(dialectOf(source, defines), source, defines, headers, kernels),
};
