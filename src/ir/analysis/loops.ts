import type { Expression, Statement, StatementOf, Variable } from '../ir';
import { allExpressions, allStatements, childrenOf } from '../walk';

export interface LoopVariable {
  readonly variable: Variable;
  readonly update: StatementOf<'assign'>;
  /** Halved or doubled, where a counter is added to. */
  readonly geometric: boolean;
}

/** The variable that a loop both changes and tests, or else one that its `for` changes. */
export function loopVariableOf(loop: StatementOf<'loop'>): LoopVariable | undefined {
  const inside = allStatements(childrenOf(loop));
  const declared = new Set(inside.flatMap((inner) => (inner.kind === 'declare' ? [inner.variable] : [])));
  const updates = [...loop.continuing, ...inside].filter(
    (inner): inner is StatementOf<'assign'> =>
      inner.kind === 'assign' && inner.variable.role === 'declared' && !declared.has(inner.variable),
  );
  const exitTests = inside.flatMap((inner) => (inner.kind === 'if' && leaves(inner, loop) ? [inner.condition] : []));
  const tested = variablesIn(throughLocals(loop.condition ? [loop.condition] : exitTests, inside));
  const update =
    updates.find(({ variable }) => tested.has(variable)) ?? updates.find((inner) => loop.continuing.includes(inner));
  if (!update) return undefined;
  const geometric = allExpressions(throughLocals([update.value], inside)).some((part) => scales(part, update.variable));
  return { variable: update.variable, update, geometric };
}

/** Multiplies or divides the variable, or adds it to itself. */
function scales(expression: Expression, variable: Variable): boolean {
  if (expression.kind !== 'binary') return false;
  const [left, right] = [expression.left, expression.right].map((side) => variablesIn([side]).has(variable));
  return ['*', '/', '<<', '>>'].includes(expression.operator) ? left || right : left && right;
}

function leaves(branch: StatementOf<'if'>, loop: StatementOf<'loop'>): boolean {
  return childrenOf(branch).some((inner) => inner.kind === 'exit' && inner.label === loop.label);
}

/** The expressions, and the first values of the loop's own variables that they name. */
function throughLocals(expressions: readonly Expression[], inside: readonly Statement[]): Expression[] {
  const named = variablesIn(expressions);
  const values = inside.flatMap((inner) =>
    inner.kind === 'declare' && inner.value && named.has(inner.variable) ? [inner.value] : [],
  );
  return [...expressions, ...values];
}

export function variablesIn(expressions: readonly Expression[]): Set<Variable> {
  return new Set(allExpressions(expressions).flatMap((part) => (part.kind === 'variable' ? [part.variable] : [])));
}
