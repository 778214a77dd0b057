import type { Defines } from '../base/defines';
import { compile, type PasteCompilation } from '../languages/compile';
import { definesOf, type LaunchRequest } from './request';

/** Compiles with the templates among its kernels instantiated as the request names them. */
export function compileFor(request: LaunchRequest, defines: Defines = definesOf(request)): PasteCompilation {
  const { host, guess, kernel } = request;
  const names = [...new Set((host ?? guess)?.launches.map((launch) => launch.kernel) ?? (kernel ? [kernel] : []))];
  if (host) return compile(request, defines, names);
  // A guess names what the compiler itself chose, as a rule, and what it assumed must still be said.
  const unasked = compile(request, defines);
  const isThere = (name: string): boolean => unasked.program?.kernels.some((each) => each.name === name) ?? true;
  return names.every(isThere) ? unasked : compile(request, defines, names);
}
