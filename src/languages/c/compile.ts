import type { Defines } from '../../base/defines';
import { UserError } from '../../base/diagnostic';
import type { Compilation } from '../language';
import type { Dialect } from './dialect';
import { analyseSource } from './front-end';
import { lowerKernels } from './lower/kernel';

export function compileSource(dialect: Dialect, source: string, defines: Defines): Compilation {
  const { unit, diagnostics } = analyseSource(dialect, source, defines);
  if (!unit || diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics };
  try {
    return { program: { kernels: lowerKernels(unit) }, tree: unit, diagnostics };
  } catch (error) {
    if (error instanceof UserError) return { diagnostics: [...diagnostics, error.diagnostic] };
    throw error;
  }
}
