/** Makes and takes apart the IR that the passes before the writer rearrange. Their nodes may stand in several places. */

import type { Span } from '../base/diagnostic';
import type { ScalarType } from '../base/scalar';
import type { Combiner } from '../ir/builtins/builtin';
import type { Expression, Label, Statement, StatementOf, Variable } from '../ir/ir';
import { neutralOf, operationOf } from '../ir/operations';
import { allExpressions, allStatements, expressionsOf, targetsOf } from '../ir/walk';

export type Jump = StatementOf<'exit' | 'continue' | 'return'>;

let lastLabel = 0;

/** Lowering counts up from 0, so these count down. */
export function newLabel(): Label {
  return --lastLabel;
}

export function temporary(name: string, type: ScalarType, span: Span): Variable {
  return { id: -1, name, type, span, role: 'temporary' };
}

export function read(variable: Variable): Expression {
  return { kind: 'variable', variable, type: variable.type, span: variable.span };
}

export function truth(value: boolean, span: Span): Expression {
  return { kind: 'constant', value: Number(value), type: 'bool', span };
}

export function not(operand: Expression): Expression {
  if (operand.kind === 'unary' && operand.operator === '!') return operand.operand;
  return { kind: 'unary', operator: '!', operand, type: 'bool', span: operand.span };
}

export function allOf(conditions: readonly Expression[]): Expression {
  return conditions.reduce((left, right) => ({
    kind: 'logical',
    operator: '&&',
    left,
    right,
    type: 'bool',
    span: left.span,
  }));
}

export function when(condition: Expression, whenTrue: readonly Statement[], span: Span): Statement {
  return { kind: 'if', condition, whenTrue, whenFalse: [], span };
}

export function exitUnless(condition: Expression, { label, span }: StatementOf<'loop'>): Statement {
  return when(not(condition), [{ kind: 'exit', label, span }], span);
}

export function isJump(statement: Statement): statement is Jump {
  return statement.kind === 'exit' || statement.kind === 'continue' || statement.kind === 'return';
}

/** Equal for jumps that land in the same place. */
export function destinationOf(jump: { kind: Jump['kind']; label?: Label }): string {
  return `${jump.kind} ${jump.label}`;
}

/** The jumps that leave the statements. */
export function escapes(statements: readonly Statement[]): Jump[] {
  const inside = allStatements(statements);
  const labels = new Set(inside.flatMap((each) => (each.kind === 'loop' || each.kind === 'block' ? each.label : [])));
  return inside.filter(isJump).filter((jump) => jump.kind === 'return' || !labels.has(jump.label));
}

export function jumpsTo(statements: readonly Statement[], kind: 'exit' | 'continue', label: Label): boolean {
  return allStatements(statements).some((each) => each.kind === kind && each.label === label);
}

/** The statement with each list inside it replaced. */
export function mapLists(statement: Statement, map: (list: readonly Statement[]) => readonly Statement[]): Statement {
  switch (statement.kind) {
    case 'if':
      return { ...statement, whenTrue: map(statement.whenTrue), whenFalse: map(statement.whenFalse) };
    case 'loop':
      return { ...statement, body: map(statement.body), continuing: map(statement.continuing) };
    case 'block':
      return { ...statement, body: map(statement.body) };
    default:
      return statement;
  }
}

export function replaceJumps(statements: readonly Statement[], replace: (jump: Jump) => Statement[]): Statement[] {
  return statements.flatMap((statement) =>
    isJump(statement) ? replace(statement) : mapLists(statement, (list) => replaceJumps(list, replace)),
  );
}

/** For each variable, the statements that declare or assign it. */
export function definitionsIn(statements: readonly Statement[]): Map<Variable, Statement[]> {
  const definitions = new Map<Variable, Statement[]>();
  for (const statement of allStatements(statements)) {
    for (const variable of targetsOf(statement)) {
      const known = definitions.get(variable);
      if (known) known.push(statement);
      else definitions.set(variable, [statement]);
    }
  }
  return definitions;
}

/** How often each variable is read. */
export function readsIn(statements: readonly Statement[]): Map<Variable, number> {
  const reads = new Map<Variable, number>();
  for (const expression of allExpressions(allStatements(statements).flatMap(expressionsOf))) {
    if (expression.kind === 'variable') reads.set(expression.variable, (reads.get(expression.variable) ?? 0) + 1);
  }
  return reads;
}

/** What a work-item gives to a fold, so that one which is not running leaves it alone. */
export function orNeutral(running: Expression, value: Expression, combiner: Combiner = 'add'): Expression {
  const { type, span } = value;
  const neutral: Expression = { kind: 'constant', type, span, value: neutralOf(operationOf(combiner), type) };
  return { kind: 'choose', type, span, condition: running, whenTrue: value, whenFalse: neutral };
}
