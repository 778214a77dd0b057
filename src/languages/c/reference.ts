/** Compiles a reference: plain C as a host's compiler reads it, whose last function becomes a kernel. */
import type { Defines } from '../../base/defines';
import { type Diagnostic, START_OF_FILE, UserError } from '../../base/diagnostic';
import { type Compilation, RETURNED } from '../language';
import type { Dialect } from './dialect';
import { analyseSource } from './front-end';
import { lowerKernels } from './lower/kernel';
import { plainC } from './plain-c';
import type { CExpression, CVariable, FunctionDefinition } from './tree';
import { VOID } from './types';

/** The dialect lends its types, constants and arithmetic. */
export function compilePlainC(dialect: Dialect, text: string, defines: Defines): Compilation {
  // The standard headers are built in. Spaces keep every other place where it is.
  const source = text.replace(/^[ \t]*#[ \t]*include\b.*/gm, (line) => ' '.repeat(line.length));
  const { unit, diagnostics: all } = analyseSource(plainC(dialect), source, defines);
  const diagnostics: Diagnostic[] = all.filter(({ subject }) => subject?.kind !== 'no-kernel');
  if (!unit || diagnostics.some(({ severity }) => severity === 'error')) return { diagnostics };
  try {
    const last = unit.functions.at(-1);
    if (!last) throw new UserError('A reference is one C function, and there is none here.', START_OF_FILE);
    const functions = [...unit.functions.map((each) => ({ ...each, isKernel: false })), asKernel(last)];
    const { kernels, refused } = lowerKernels({ ...unit, functions });
    return refused.length > 0
      ? { diagnostics: [...diagnostics, ...refused[0].errors] }
      : { program: { kernels }, diagnostics };
  } catch (error) {
    if (error instanceof UserError) return { diagnostics: [...diagnostics, error.diagnostic] };
    throw error;
  }
}

/** A kernel that calls the function, and stores what it returns through one more parameter. */
function asKernel(callee: FunctionDefinition): FunctionDefinition {
  const { span, returnType: type } = callee;
  const use = (variable: CVariable): CExpression => ({ kind: 'variable', variable, type: variable.type, span });
  const parameters = callee.parameters.map((parameter): CVariable => ({ ...parameter, addressTaken: false }));
  const indirect = parameters.find(({ type }) => type.kind === 'pointer' && type.target.kind === 'pointer');
  if (indirect) throw new UserError(`\`${indirect.name}\` points at a pointer, and no buffer does.`, indirect.span);
  let expression: CExpression = { kind: 'call', callee, args: parameters.map(use), type, span };
  if (type.kind !== 'void') {
    const result: CVariable = {
      name: RETURNED,
      type: { kind: 'pointer', target: type, space: 'generic', readOnly: false },
      space: 'private',
      readOnly: false,
      span,
      addressTaken: false,
    };
    parameters.push(result);
    const target: CExpression = { kind: 'dereference', pointer: use(result), type, span };
    expression = { kind: 'assign', target, value: expression, type, span };
  }
  const body = { kind: 'block', body: [{ kind: 'expression', expression, span }], span } as const;
  return { ...callee, isKernel: true, returnType: VOID, parameters, body };
}
