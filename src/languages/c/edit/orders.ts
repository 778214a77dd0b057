/** Repairs that give atomics a stronger order. */
import type { TextEdit } from '../../../base/diagnostic';
import type { RepairOf, Spelling } from '../../repair';
import { expressionsIn } from '../walk';
import { bodyOf, replace } from './code';
import type { Workbench } from './typist';

export function* reorderAtomics({ code }: Workbench, { atomics }: RepairOf<'reorder-atomics'>): Generator<Spelling> {
  const edits = new Map<number, TextEdit>();
  for (const { cell, order } of atomics) {
    const statement = code.statementAt(cell);
    const call =
      statement &&
      expressionsIn(statement).find((part) => part.kind === 'builtinCall' && part.args[0]?.span.start === cell.start);
    if (call?.kind !== 'builtinCall' || call.span.macro) return;
    const text = code.phrases.reordered?.(
      call.builtin,
      call.args.map(({ span }) => code.text(span)),
      order,
    );
    if (!text) return;
    edits.set(call.span.start, replace(call.span, text));
  }
  yield { edits: [...edits.values()] };
}

export function* fenceAtomics(
  { code, typist }: Workbench,
  { ends, fence }: RepairOf<'fence-atomics'>,
): Generator<Spelling> {
  const edits: TextEdit[] = [];
  for (const { cell, does } of ends) {
    const statement = code.statementAt(cell);
    if (!statement) return;
    // What an `if` does on an atomic's word is inside it.
    const next = does === 'releases' ? statement : statement.kind === 'if' && bodyOf(statement.whenTrue)[0];
    edits.push(next ? typist.before(next, [`${fence};`]) : typist.after(statement, [`${fence};`]));
  }
  yield { edits };
}
