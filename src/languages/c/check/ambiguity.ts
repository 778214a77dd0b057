/** The calls of built-ins that the dialect's compilers find ambiguous, and the casts that settle them. */

import type { Span, TextEdit } from '../../../base/diagnostic';
import { quote } from '../../../base/quote';
import type { ScalarType } from '../../../base/scalar';
import type { Builtin } from '../builtin';
import type { Dialect } from '../dialect';
import { CompileError } from '../log';
import type { CExpression } from '../tree';
import { sameType } from '../types';
import type { Overload } from './overloads';

/** `overload` is the one that the arithmetic conversions choose, and the suggested casts select it. */
export function requireUnambiguous(
  dialect: Dialect,
  builtin: Builtin,
  args: readonly CExpression[],
  overload: Overload,
  span: Span,
): void {
  const scalars = args.flatMap(({ type }) =>
    type.kind !== 'scalar' ? [] : type.scalar === 'bool' ? 'int' : type.scalar,
  );
  const reason = scalars.length === args.length && dialect.rules.ambiguityOf(builtin, scalars);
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

function castEdits({ kind, span: { start, end } }: CExpression, to: ScalarType): TextEdit[] {
  const bindsTightly = ['constant', 'variable', 'index', 'member', 'call', 'builtinCall'].includes(kind);
  const open = { start, end: start, text: bindsTightly ? `(${to})` : `(${to})(` };
  return bindsTightly ? [open] : [open, { start: end, end, text: ')' }];
}
