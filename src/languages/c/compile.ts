import type { Defines, Headers } from '../../base/defines';
import { UserError } from '../../base/diagnostic';
import type { Compilation } from '../language';
import type { Dialect } from './dialect';
import { analyseSource } from './front-end';
import { lowerKernels } from './lower/kernel';

export function compileSource(
  dialect: Dialect,
  source: string,
  defines: Defines,
  headers?: Headers,
  asked?: readonly string[],
): Compilation {
  const { unit, diagnostics, refused: unread } = analyseSource(dialect, source, defines, headers, asked);
  if (!unit || diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics };
  try {
    const lowered = lowerKernels(unit);
    const refused = [...unread, ...lowered.refused].sort((a, b) => a.span.start - b.span.start);
    if (lowered.kernels.length === 0)
      return { diagnostics: [...diagnostics, ...refused.flatMap(({ errors }) => errors)] };
    return { program: { kernels: lowered.kernels, refused }, tree: unit, diagnostics };
  } catch (error) {
    if (error instanceof UserError) return { diagnostics: [...diagnostics, error.diagnostic] };
    throw error;
  }
}
