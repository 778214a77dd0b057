/** WGSL cannot leave a block early, so where an `if` can say the same, it does. */
import type { Label, Statement } from '../../../ir/ir';
import { allStatements, isMeeting } from '../../../ir/walk';
import type { Emitter } from './emitter';

/** Each early exit that becomes an `else` nests what follows one level deeper. */
const MOST_ELSE_ARMS = 8;

function exitsAtEnd(statements: readonly Statement[], label: Label): boolean {
  const last = statements.at(-1);
  return last?.kind === 'exit' && last.label === label;
}

/** A barrier stays outside a branch that the source did not put it in, or a finding would blame the wrong thing. */
function canMoveIntoBranch(statements: readonly Statement[]): boolean {
  return !allStatements(statements).some(isMeeting);
}

/** The same statements, which end at `label`, with fewer exits to it. */
export function withFewerExits(statements: readonly Statement[], label: Label, arms = MOST_ELSE_ARMS): Statement[] {
  if (exitsAtEnd(statements, label)) return withFewerExits(statements.slice(0, -1), label, arms);
  const at = statements.findIndex(
    (statement, at) =>
      statement.kind === 'if' &&
      (at === statements.length - 1 || exitsAtEnd(statement.whenTrue, label) || exitsAtEnd(statement.whenFalse, label)),
  );
  const branch = statements[at];
  const rest = statements.slice(at + 1);
  if (branch?.kind !== 'if' || (rest.length > 0 && (arms === 0 || !canMoveIntoBranch(rest)))) return [...statements];
  const rewrite = (arm: readonly Statement[]): Statement[] =>
    withFewerExits(exitsAtEnd(arm, label) ? arm : [...arm, ...rest], label, Math.max(0, arms - 1));
  return [
    ...statements.slice(0, at),
    { ...branch, whenTrue: rewrite(branch.whenTrue), whenFalse: rewrite(branch.whenFalse) },
  ];
}

/** Emits the statements, inside a block only if one of them still leaves it. */
export function emitBlock(out: Emitter, label: Label, statements: readonly Statement[]): void {
  const body = withFewerExits(statements, label);
  const isLeft = allStatements(body).some((statement) => statement.kind === 'exit' && statement.label === label);
  if (isLeft) out.emit({ kind: 'block', label, body });
  else out.append(body);
}
