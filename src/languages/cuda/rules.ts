/** What CUDA allows where. */
import { quote } from '../../base/quote';
import type { DialectRules } from '../c/dialect';
import { CompileError } from '../c/log';
import type { Type } from '../c/types';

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
  kernelParameterFault(_, { type, span }) {
    if (type.kind === 'record' && holdsPointer(type))
      return new CompileError(
        "A kernel's argument cannot be a struct with a pointer in it here. Pass the pointer itself.",
        span,
      );
    return type.kind === 'pointer' && type.target.kind === 'pointer'
      ? new CompileError("A kernel's argument cannot be a pointer to a pointer here. Pass one flat array.", span)
      : undefined;
  },
  ambiguityOf: () => undefined,
};

function holdsPointer(type: Type): boolean {
  if (type.kind === 'array') return holdsPointer(type.element);
  return type.kind === 'record' ? type.fields.some((field) => holdsPointer(field.type)) : type.kind === 'pointer';
}
