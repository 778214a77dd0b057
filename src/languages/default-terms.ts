/** The words to use until a source has compiled. This stands apart so that the page can have them without a compiler. */
export { OPENCL_TERMS as DEFAULT_TERMS } from './opencl/terms';
