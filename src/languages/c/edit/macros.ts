/** Edits to a macro's body, which mend all its uses at once. */

import type { Span, TextEdit } from '../../../base/diagnostic';
import type { RepairOf, Spelling } from '../../repair';
import { insert, replace } from './code';
import type { Workbench } from './typist';

/** The last statement of a body may leave its `;` to each use. */
function after({ code, typist }: Workbench, statement: Span, call: string): TextEdit {
  const isClosed = /[;}]$/.test(code.text(statement));
  if (!isClosed) return insert(statement.end, `; ${call}`);
  const continuation = /^[ \t]*\\/.exec(code.source.slice(statement.end))?.[0];
  const lines = continuation ? [continuation, `${call};`] : [` ${call};`];
  return insert(statement.end, typist.joined(lines, statement.start));
}

export function* barrierInMacro(
  bench: Workbench,
  { after: statement, spaces }: RepairOf<'barrier-in-macro'>,
): Generator<Spelling> {
  yield { edits: [after(bench, statement, bench.code.phrases.barrier(spaces))] };
}

export function* barrierOutOfMacroBranch(
  bench: Workbench,
  { barrier, branch }: RepairOf<'barrier-out-of-macro-branch'>,
): Generator<Spelling> {
  const { source } = bench.code;
  const call = bench.code.text(barrier).replace(/;$/, '');
  const start = source.slice(0, barrier.start).replaceAll('\\', ' ').trimEnd().length;
  const end = barrier.start + call.length + Number(source[barrier.start + call.length] === ';');
  yield { edits: [replace({ start, end }, ''), after(bench, branch, call)] };
}
