/** What OpenCL allows where, and what a source's words say of the version that it is written for. */
import type { Span } from '../../base/diagnostic';
import { quote } from '../../base/quote';
import { isBigInt, isFloat, type ScalarType } from '../../base/scalar';
import type { Builtin } from '../c/builtin';
import type { DialectRules } from '../c/dialect';
import type { Token } from '../c/lexer';
import { CompileError, insertion } from '../c/log';
import type { Parser } from '../c/parse/parser';
import type { Qualified } from '../c/parse/scope';
import type { Specifiers } from '../c/parse/specifiers';
import type { CVariable } from '../c/tree';

const NAMES_DOUBLE = /^(?:(?:convert_|as_)?double\d*(?:_rt[ezpn])?|DBL_(?:MAX|MIN|EPSILON))$/;

const NAMES_VERSION_2 =
  /^(?:__generic|(?:work|sub)_group_|get_(?:\w+_linear_id|enqueued_|\w*sub_group)|memory_(?:order|scope)_|atomic_(?:fetch_|u?int$|u?long$|float$))/;

export const RULES: DialectRules = {
  bareFloat: (tokens) => (tokens.some(({ text }) => NAMES_DOUBLE.test(text)) ? 'double' : 'float'),
  hasGenericPointers: (tokens) => tokens.some(({ text }) => NAMES_VERSION_2.test(text)),
  spaceOf,
  kernelParameterFault,
  ambiguityOf,
};

function isReadOnly({ readOnly, space }: Qualified): boolean {
  return space === 'constant' || (readOnly && space !== 'local' && space !== 'private');
}

function spaceOf(parser: Parser, name: Token, qualified: Qualified, base: Specifiers): CVariable['space'] {
  const { enclosing } = parser;
  const { space } = qualified;
  const fail = (problem: string, span: Span = name.span): CompileError =>
    new CompileError(`${quote(name.text)} ${problem}`, span);
  if (space === 'local' && !enclosing?.definition.isKernel) {
    throw fail('is `__local`, which only a kernel can declare. Declare it in the kernel, and pass a pointer to it.');
  }
  if (space === 'local' && parser.scope !== enclosing?.scope) {
    throw fail("is `__local`, so it must be declared in the kernel's outermost block.");
  }
  if (space === 'local') return space;
  if (!enclosing || base.isStatic || space === 'constant') {
    if (isReadOnly(qualified)) return 'constant';
    throw fail(
      `is ${enclosing ? '`static`' : 'outside any function'}, so it must be \`__constant\`. Data that changes belongs in a \`__global\` buffer.`,
    );
  }
  if (space === 'global') throw fail('cannot be `__global`: only buffers that the host passes to the kernel are.');
  return 'private';
}

function kernelParameterFault(
  { log }: Parser,
  { name, type, span, extent = span }: CVariable,
  tokens: readonly Token[],
): CompileError | undefined {
  const size = tokens.find(({ text }) => text === 'size_t');
  if (size && type.kind === 'scalar') {
    log.warn("Newer compilers refuse a kernel's `size_t` argument, as the host's may be wider. Use `uint`.", size.span);
  }
  const subject = name ? quote(name) : 'This parameter';
  if (type.kind === 'scalar' && type.scalar === 'bool') {
    return new CompileError(`A kernel's argument cannot be \`bool\`. Use \`int\`.`, span);
  }
  if (type.kind !== 'pointer') return undefined;
  if (type.target.kind === 'pointer')
    return new CompileError("A kernel's argument cannot be a pointer to a pointer.", span);
  if (type.space !== 'generic' && type.space !== 'private') return undefined;
  const detail =
    type.space === 'generic' && !extent.macro
      ? insertion(extent.start, '__global ', "Make the kernel's pointers `__global`")
      : {};
  return new CompileError(
    `${subject} is a kernel's pointer, so it must be \`__global\`, \`__local\` or \`__constant\`.`,
    span,
    detail,
  );
}

/** Only the calls that every compiler finds ambiguous, whatever the width of its `size_t`. */
function ambiguityOf({ name, types }: Builtin, scalars: readonly ScalarType[]): string | undefined {
  if (scalars.some(isFloat)) return isOrdering(name) && new Set(scalars).size > 1 ? NEEDS_ONE_TYPE : undefined;
  // A 64-bit argument may be there to match a `size_t`.
  if (isOrdering(name)) return new Set(scalars).size > 1 && !scalars.some(isBigInt) ? NEEDS_ONE_TYPE : undefined;
  const hasTwoPrecisions = types.every(isFloat) && !/^(?:nan$|native_|half_|fast_)/.test(name);
  return hasTwoPrecisions ? 'it takes a `float` or a `double`, and no integer' : undefined;
}

const NEEDS_ONE_TYPE = 'its arguments must have one type';

function isOrdering(name: string): boolean {
  return name === 'min' || name === 'max' || name === 'clamp';
}
