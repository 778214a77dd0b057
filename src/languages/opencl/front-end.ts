import type { Defines } from '../../base/defines';
import { UserError } from '../../base/diagnostic';
import { analyseSource } from '../c/front-end';
import { lowerKernels } from '../c/lower/kernel';
import type { Compilation, FrontEnd } from '../language';
import { OPENCL_TERMS } from './terms';

export const OPENCL_FRONT_END: FrontEnd = { id: 'opencl', terms: OPENCL_TERMS, compile };

function compile(source: string, defines: Defines): Compilation {
  const { unit, diagnostics } = analyseSource(source, defines);
  if (!unit || diagnostics.some(({ severity }) => severity === 'error')) return { unit, diagnostics };
  try {
    const kernels = lowerKernels(unit).map((kernel) => ({ ...kernel, terms: OPENCL_TERMS }));
    return { program: { kernels }, unit, diagnostics };
  } catch (error) {
    if (error instanceof UserError) return { unit, diagnostics: [...diagnostics, error.diagnostic] };
    throw error;
  }
}
