import { distancesOf } from '../ir/analysis/distance';
import { outlineOf, perKernel } from '../ir/analysis/outline';
import type { Expression, Kernel, Statement, StatementOf, Variable } from '../ir/ir';
import { allExpressions, allStatements, childrenOf } from '../ir/walk';
import type { Machine } from '../simulator/observer';

/** Where a statement stands in its loop or tree. */
export interface Stride {
  /** A `counter` is a loop's variable that is no distance between cells, such as the `k` of `k++`. */
  readonly kind: 'stride' | 'counter';
  readonly value: number;
  /** None in unrolled code. */
  readonly variable?: Variable;
}

type Rule = Omit<Stride, 'value'> & { readonly value?: number };

export interface LoopVariable {
  readonly variable: Variable;
  readonly update: StatementOf<'assign'>;
  /** Halved or doubled, where a counter is added to. */
  readonly geometric: boolean;
}

/** The running statement's stride for one of its work-items. Call it from an observer, before the statement is done. */
export function strideAt(machine: Machine, lane: number): Stride | undefined {
  const rule = rulesOf(machine.launch.kernel).get(machine.statement);
  if (!rule) return undefined;
  const { kind, variable, value = 0 } = rule;
  return { kind, variable, value: variable ? Number(machine.variable(variable)[lane]) : value };
}

/** `stride 8`, or `k = 3` for a counter. */
export function nameStride({ kind, value, variable }: Stride): string {
  return kind === 'stride' ? `stride ${value}` : `${variable?.name} = ${value}`;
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

const rulesOf = perKernel((kernel): ReadonlyMap<Statement, Rule | undefined> => {
  const { statements } = outlineOf(kernel);
  const loops = new Map<Statement, LoopVariable | undefined>();
  for (const statement of statements) if (statement.kind === 'loop') loops.set(statement, loopVariableOf(statement));
  return new Map(statements.map((statement) => [statement, ruleFor(kernel, statement, loops)]));
});

function ruleFor(
  kernel: Kernel,
  statement: Statement,
  loops: ReadonlyMap<Statement, LoopVariable | undefined>,
): Rule | undefined {
  const around = outlineOf(kernel).around(statement);
  const own = around.flatMap((outer) => loops.get(outer) ?? []);
  const tree = own.findLast(({ geometric }) => geometric);
  const distance = distancesOf(kernel).get(statement);
  const counts = own.some(({ variable, geometric }) => variable === distance && !geometric);
  if (typeof distance === 'object' && distance.role === 'declared' && !counts)
    return { kind: 'stride', variable: distance };
  if (tree) return { kind: distance === 'fraction' ? 'counter' : 'stride', variable: tree.variable };
  if (typeof distance === 'number') return { kind: 'stride', value: distance };
  const counter = own.at(-1);
  return counter && { kind: 'counter', variable: counter.variable };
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
