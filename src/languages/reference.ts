import type { Defines } from '../base/defines';
import { compilePlainC } from './c/reference';
import type { Compilation } from './language';
import { OPENCL_C } from './opencl/dialect';

/**
 * A reference is the same plain C whatever the kernel's language. The program's one kernel, run as one work-item, calls
 * the text's last function.
 */
export function compileReference(text: string, defines: Defines): Compilation {
  return compilePlainC(OPENCL_C, text, defines);
}
