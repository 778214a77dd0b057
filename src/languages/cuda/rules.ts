/** What CUDA allows where. */
import { quote } from '../../base/quote';
import type { DialectRules } from '../c/dialect';
import { CompileError } from '../c/log';

export const CUDA_RULES: DialectRules = {
  bareFloat: () => 'double',
  hasGenericPointers: () => true,
  leavesVariablesToHost: true,
  spaceOf({ enclosing }, name, { space, readOnly }, { isStatic, words = [] }) {
    if (space === 'local' || space === 'constant') return space;
    if (enclosing && !isStatic) return 'private';
    if (readOnly) return 'constant';
    if (enclosing || words.includes('__device__') || words.includes('__managed__')) return 'global';
    throw new CompileError(
      `${quote(name.text)} belongs to the host, so a kernel cannot use it. Mark it \`__device__\` or \`const\`.`,
      name.span,
    );
  },
  kernelParameterFault: (_, { type, span }) =>
    type.kind === 'pointer' && type.target.kind === 'pointer'
      ? new CompileError("A kernel's argument cannot be a pointer to a pointer here. Pass one flat array.", span)
      : undefined,
  ambiguityOf: () => undefined,
};
