/** The calls of built-ins that every OpenCL compiler finds ambiguous, whatever the width of its `size_t`. */
import type { Span, TextEdit } from '../../../base/diagnostic';
import { isBigInt, isFloat, type ScalarType } from '../../../base/scalar';
import type { Builtin } from '../builtin';
import { CompileError, quote } from '../log';
import type { CExpression } from '../tree';
import { sameType } from '../types';
import type { Overload } from './overloads';

/** `overload` is the one that the arithmetic conversions choose, and the suggested casts select it. */
export function requireUnambiguous(
  builtin: Builtin,
  args: readonly CExpression[],
  overload: Overload,
  span: Span,
): void {
  const scalars = args.flatMap(({ type }) =>
    type.kind !== 'scalar' ? [] : type.scalar === 'bool' ? 'int' : type.scalar,
  );
  const reason = scalars.length === args.length && ambiguityOf(builtin, scalars);
  if (!reason) return;
  const strays = args.filter(
    ({ type }, at) =>
      !sameType(type, overload.parameters[at]) && sameType(overload.parameters[0], overload.parameters[at]),
  );
  const edits = strays.flatMap((argument) => castEdits(argument, overload.scalar));
  const suggestion = { title: `Cast to \`${overload.scalar}\``, edits };
  throw new CompileError(
    `${quote(`${builtin.name}(${scalars.join(', ')})`)} is ambiguous: ${reason}.`,
    span,
    strays.some((argument) => argument.span.macro && argument.span.start === span.start) ? {} : { suggestion },
  );
}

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

function castEdits({ kind, span: { start, end } }: CExpression, to: ScalarType): TextEdit[] {
  const bindsTightly = ['constant', 'variable', 'index', 'member', 'call', 'builtinCall'].includes(kind);
  const open = { start, end: start, text: bindsTightly ? `(${to})` : `(${to})(` };
  return bindsTightly ? [open] : [open, { start: end, end, text: ')' }];
}
