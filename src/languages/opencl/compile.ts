import { type Diagnostic, UserError } from '../../base/diagnostic';
import type { Program } from '../../ir/ir';
import { analyseSource } from '../c/front-end';
import { lowerKernels } from '../c/lower/kernel';
import type { TranslationUnit } from '../c/tree';

export interface Compilation {
  /** Undefined if any diagnostic is an error. */
  readonly program?: Program;
  readonly unit?: TranslationUnit;
  readonly diagnostics: Diagnostic[];
}

/** OpenCL C to IR. Whatever is wrong with the source is a diagnostic, never an exception. */
export function compile(source: string, defines: Readonly<Record<string, string>> = {}): Compilation {
  const { unit, diagnostics } = analyseSource(source, defines);
  if (!unit || diagnostics.some(({ severity }) => severity === 'error')) return { unit, diagnostics };
  try {
    return { program: { kernels: lowerKernels(unit) }, unit, diagnostics };
  } catch (error) {
    if (error instanceof UserError) return { unit, diagnostics: [...diagnostics, error.diagnostic] };
    throw error;
  }
}
