/** A `switch` is a block that `break` leaves, with each clause under an `if`. */

import type { Expression, Label } from '../../../ir/ir';
import type * as tree from '../tree';
import { binary, binaryWith, constant, logical, read } from './build';
import type { Context } from './context';
import { declareUnwritten, isPrivate, lowerDeclarator } from './declarations';
import { endsInJump } from './emitter';
import { lowerScalar } from './expressions';
import { emitBlock } from './jumps';
import { lowerStatements } from './statements';

function jumps(statement: tree.CStatement | undefined): boolean {
  if (statement?.kind === 'block') return jumps(statement.body.at(-1));
  return statement?.kind === 'break' || statement?.kind === 'continue' || statement?.kind === 'return';
}

function matches(value: Expression, values: tree.SwitchClause['values']): Expression {
  if (values.length <= 1) {
    return values.length === 0
      ? constant('bool', 0, value.span)
      : binary('==', value, constant(value.type, values[0], value.span));
  }
  // In halves, so that a long run of labels makes a shallow expression.
  const half = Math.ceil(values.length / 2);
  return logical('||', matches(value, values.slice(0, half)), matches(value, values.slice(half)));
}

/** A clause's variables can be seen from the clauses after it, whether or not it ran. */
function declareShared(context: Context, clauses: readonly tree.SwitchClause[]): void {
  for (const statement of clauses.slice(0, -1).flatMap((clause) => clause.body)) {
    for (const declarator of statement.kind === 'declaration' ? statement.declarators : []) {
      if (isPrivate(context, declarator)) declareUnwritten(context, declarator.variable);
      else lowerDeclarator(context, declarator);
    }
  }
}

function lowerSeparateClauses(
  context: Context,
  value: Expression,
  clauses: readonly tree.SwitchClause[],
  label: Label,
): void {
  const { out } = context;
  for (const clause of clauses.filter(({ isDefault }) => !isDefault)) {
    if (endsInJump(out.statements)) return;
    out.branch(matches(value, clause.values), () => {
      lowerStatements(context, clause.body);
      if (!endsInJump(out.statements)) out.emit({ kind: 'exit', label });
    });
  }
  lowerStatements(context, clauses.find(({ isDefault }) => isDefault)?.body ?? []);
}

/** The number of the clause to begin with, or one past the last. */
function entryOf({ out }: Context, value: Expression, clauses: readonly tree.SwitchClause[]): Expression {
  const number = (at: number): Expression => constant('uint', at < 0 ? clauses.length : at, value.span);
  const otherwise = clauses.findIndex(({ isDefault }) => isDefault);
  if (value.kind === 'constant') {
    const at = clauses.findIndex(({ values }) => values.includes(value.value));
    return number(at < 0 ? otherwise : at);
  }
  const variable = out.variable('entry', 'uint', value.span);
  out.emit({ kind: 'declare', variable, value: number(otherwise) });
  for (const [at, { values, isDefault }] of clauses.entries()) {
    if (!isDefault) out.branch(matches(value, values), () => out.emit({ kind: 'assign', variable, value: number(at) }));
  }
  return read(variable, value.span);
}

function lowerFallingClauses(context: Context, value: Expression, clauses: readonly tree.SwitchClause[]): void {
  const entry = entryOf(context, value, clauses);
  for (const [at, clause] of clauses.entries()) {
    context.out.branch(binaryWith('<=', entry, at), () => lowerStatements(context, clause.body));
  }
}

export function lowerSwitch(outer: Context, { value: node, clauses }: tree.CStatementOf<'switch'>): void {
  const { out } = outer;
  const value = out.share(lowerScalar(outer, node), 'selector');
  const label = out.label();
  const context: Context = { ...outer, onBreak: { kind: 'exit', label } };
  const body = out.nested(() => {
    declareShared(context, clauses);
    const fallsThrough = clauses.slice(0, -1).some((clause) => !jumps(clause.body.at(-1)));
    if (fallsThrough) lowerFallingClauses(context, value, clauses);
    else lowerSeparateClauses(context, value, clauses, label);
  });
  emitBlock(out, label, body);
}
