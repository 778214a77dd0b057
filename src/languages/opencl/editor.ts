import { editorSupport } from '../c/editor';
import { BUILTINS, findBuiltin } from './builtins/table';
import { OPENCL_GRAMMAR } from './grammar';
import { VOCABULARY } from './vocabulary';

export const OPENCL_EDITOR = editorSupport(OPENCL_GRAMMAR, { vocabulary: VOCABULARY, builtins: BUILTINS, findBuiltin });
