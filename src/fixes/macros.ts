/** Edits to a macro's body, which mend all its uses at once. */
import type { Span, TextEdit } from '../base/diagnostic';
import type { Divergence, Race } from '../findings/cause';
import { outlineOf } from '../ir/analysis/outline';
import { barrierFor } from './barriers';
import type { Candidate, Scene } from './candidate';
import { insert, replace } from './code';

/** The last statement of a body may leave its `;` to each use. */
function after({ code, typist }: Scene, statement: Span, call: string): TextEdit {
  const isClosed = /[;}]$/.test(code.text(statement));
  if (!isClosed) return insert(statement.end, `; ${call}`);
  const continuation = /^[ \t]*\\/.exec(code.source.slice(statement.end))?.[0];
  const lines = continuation ? [continuation, `${call};`] : [` ${call};`];
  return insert(statement.end, typist.joined(lines, statement.start));
}

/** After the racing statement, or after one that holds it. */
export function* barrierInMacro(scene: Scene, races: readonly Race[]): Generator<Candidate> {
  const call = barrierFor(races).slice(0, -1);
  const sides = [races[0].earlier, races[0].later];
  if (!sides.every(({ statement }) => statement.span.macro)) return;
  const holders = sides.flatMap(({ kernel, statement }) => [
    statement,
    ...outlineOf(kernel).around(statement).toReversed(),
  ]);
  for (const { span } of new Set(holders)) {
    if (!span.macro?.spelling) continue;
    const title = `Add a barrier to \`${span.macro.name}\``;
    yield { title, edits: [after(scene, span.macro.spelling, call)], leaves: ['race'], routine: true };
  }
}

export function* barrierOutOfMacroBranch(scene: Scene, { statement, split }: Divergence): Generator<Candidate> {
  const [barrier, branch] = [statement.span.macro?.spelling, split.span.macro?.spelling];
  if (!barrier || !branch || split.kind !== 'if' || statement.kind !== 'barrier') return;
  const { source } = scene.code;
  const call = scene.code.text(barrier).replace(/;$/, '');
  const start = source.slice(0, barrier.start).replaceAll('\\', ' ').trimEnd().length;
  const end = barrier.start + call.length + Number(source[barrier.start + call.length] === ';');
  yield { title: 'Move the barrier out of the `if`', edits: [replace({ start, end }, ''), after(scene, branch, call)] };
}
