/** This stands apart so that the editor can have hovers and completions without a compiler. */
export { OPENCL_EDITOR as DEFAULT_EDITOR } from './opencl/editor';
