import { editorSupport } from '../c/editor';
import { CUDA_BUILTINS, findCudaBuiltin } from './builtins/table';
import { CUDA_GRAMMAR } from './grammar';
import { CUDA_VOCABULARY } from './vocabulary';

export const CUDA_EDITOR = editorSupport(CUDA_GRAMMAR, {
  vocabulary: CUDA_VOCABULARY,
  builtins: CUDA_BUILTINS,
  findBuiltin: findCudaBuiltin,
});
