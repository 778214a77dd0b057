/**
 * A shader compiler may rewrite `(sum + y) - sum` as `y`, which turns a compensated sum into a plain one. This finds
 * the float subtractions that must be kept as written.
 */
import type { Expression, ExpressionOf, Holder, Kernel } from '../ir/ir';
import { allExpressions, allStatements, expressionsOf, operandsOf } from '../ir/walk';

/** The subtractions of which an operand may be the result of an addition or of another subtraction. */
export function cancellingSubtractions(kernel: Kernel): Set<Expression> {
  const statements = allStatements(kernel.body);
  const writes = statements.flatMap((statement): [Holder, Expression][] => {
    if (statement.kind === 'store') return [[statement.address.memory, statement.value]];
    return 'variable' in statement && statement.value ? [[statement.variable, statement.value]] : [];
  });
  const sums = holdersOfSums(writes);
  return new Set(
    allExpressions(statements.flatMap(expressionsOf)).filter(
      (expression) =>
        expression.kind === 'binary' &&
        subtracts(expression) &&
        expression.type === 'float' &&
        sourcesOf(expression.left)
          .concat(sourcesOf(expression.right))
          .some((source) => sums.has(source)),
    ),
  );
}

/** `a + -b` is a subtraction too. */
function subtracts({ operator, left, right }: ExpressionOf<'binary'>): boolean {
  const isNegative = (operand: Expression): boolean =>
    operand.kind === 'unary' || (operand.kind === 'constant' && operand.value < 0);
  return operator === '-' || (operator === '+' && [left, right].some(isNegative));
}

type Ingredient = Holder | 'sum';

/** What a float's value may be, other than for its sign. */
function sourcesOf(expression: Expression): Ingredient[] {
  if (expression.type !== 'float') return [];
  switch (expression.kind) {
    case 'variable':
      return [expression.variable];
    case 'load':
      return [expression.address.memory];
    case 'binary':
      return expression.operator === '+' || expression.operator === '-' ? ['sum'] : [];
    case 'apply':
      return expression.function.name === 'fma' ? ['sum'] : [];
    default:
      return operandsOf(expression).flatMap(sourcesOf);
  }
}

function holdersOfSums(writes: readonly [Holder, Expression][]): Set<Ingredient> {
  const copies = new Map<Ingredient, Holder[]>();
  for (const [holder, value] of writes) {
    for (const source of sourcesOf(value)) {
      if (!copies.has(source)) copies.set(source, []);
      copies.get(source)?.push(holder);
    }
  }
  const sums = new Set<Ingredient>(['sum']);
  for (const source of sums) for (const holder of copies.get(source) ?? []) sums.add(holder);
  return sums;
}
