/** What CUDA allows where. */
import { quote } from '../../base/quote';
import type { DialectRules } from '../c/dialect';
import { CompileError } from '../c/log';

export const CUDA_RULES: DialectRules = {
  bareFloat: () => 'double',
  hasGenericPointers: () => true,
  spaceOf({ enclosing }, name, { space, readOnly }, { isStatic }) {
    if (space === 'local' || space === 'constant') return space;
    if (enclosing && !isStatic) return 'private';
    if (readOnly) return 'constant';
    throw new CompileError(`${quote(name.text)} is outside any function, so it must be \`const\`.`, name.span);
  },
  kernelParameterFault: (_, { type, span }) =>
    type.kind === 'pointer' && type.target.kind === 'pointer'
      ? new CompileError("A kernel's argument cannot be a pointer to a pointer here. Pass one flat array.", span)
      : undefined,
  ambiguityOf: () => undefined,
};
