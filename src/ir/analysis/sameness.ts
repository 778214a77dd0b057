import type { Address, Expression, Kernel, Variable } from '../ir';
import { operandsOf } from '../walk';
import { outlineOf, perKernel } from './outline';

/** Whether two addresses are worked out in the same way from the same variables, as those of `x[i] = x[i] + 1` are. */
export function sameAddress(kernel: Kernel, a: Address, b: Address): boolean {
  return (
    a.memory === b.memory &&
    a.offset === b.offset &&
    a.terms.length === b.terms.length &&
    a.terms.every(
      ({ index, stride }, at) => stride === b.terms[at].stride && sameValue(kernel, index, b.terms[at].index),
    )
  );
}

function sameValue(kernel: Kernel, one: Expression, other: Expression): boolean {
  if (one.kind === 'variable' && other.kind === 'variable' && one.variable === other.variable) return true;
  const [a, b] = [one, other].map(
    (side) => (side.kind === 'variable' && temporariesOf(kernel).get(side.variable)) || side,
  );
  if (a.kind === 'load' && b.kind === 'load') return sameAddress(kernel, a.address, b.address);
  const [ours, theirs] = [operandsOf(a), operandsOf(b)];
  return a.kind === b.kind && markOf(a) === markOf(b) && ours.every((own, at) => sameValue(kernel, own, theirs[at]));
}

/** What tells apart two expressions of one kind, their operands aside. */
function markOf(expression: Expression): unknown {
  if ('operator' in expression) return expression.operator;
  if (expression.kind === 'constant') return expression.value;
  // Each inlined copy of a helper has variables of its own, from one declaration.
  if (expression.kind === 'variable') return `${expression.variable.name} ${expression.variable.span.start}`;
  if (expression.kind === 'workItem') return expression.query + expression.dimension;
  return expression.kind === 'apply' ? expression.function : expression.type;
}

const temporariesOf = perKernel((kernel): ReadonlyMap<Variable, Expression> => {
  const values = new Map<Variable, Expression>();
  for (const statement of outlineOf(kernel).statements)
    if (statement.kind === 'declare' && statement.value && statement.variable.role === 'temporary')
      values.set(statement.variable, statement.value);
  return values;
});
