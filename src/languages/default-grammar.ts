/** This stands apart so that the first download can colour code without a compiler. */
export { OPENCL_GRAMMAR as DEFAULT_GRAMMAR } from './opencl/grammar';
