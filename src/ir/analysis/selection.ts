/** The idioms that are a minimum, a maximum or a sum without naming one. */
import { isFloat } from '../../base/scalar';
import type { Expression, Statement } from '../ir';
import { allExpressions } from '../walk';
import { type Flow, has, isGroupId } from './flow';

/** A condition, and whether it held. */
export interface Branching {
  readonly condition: Expression;
  readonly holds: boolean;
}

export function choicesAround(flow: Flow, statement: Statement): Branching[] {
  const path = [...(flow.around.get(statement) ?? []), statement];
  return path.slice(0, -1).flatMap((outer, depth) => {
    if (outer.kind === 'if') return [{ condition: outer.condition, holds: outer.whenTrue.includes(path[depth + 1]) }];
    return outer.kind === 'loop' && outer.condition ? [{ condition: outer.condition, holds: true }] : [];
  });
}

/** Looks through a truth value's trip to an `int` and back. */
export function bareTest(flow: Flow, condition: Expression): Expression {
  const test = flow.resolve(condition);
  const isRetest = test.kind === 'binary' && test.operator === '!=' && flow.constantOf(test.right) === 0;
  const inner = isRetest ? flow.resolve(test.left) : test.kind === 'convert' ? flow.resolve(test.operand) : undefined;
  return inner?.type === 'bool' ? bareTest(flow, inner) : test;
}

/** `a` taken where `a < b` is a minimum; so is `b` where it is not. */
export function directionOf(flow: Flow, { condition, holds }: Branching, value: Expression): 'min' | 'max' | undefined {
  const test = bareTest(flow, condition);
  if (test.kind === 'unary') return directionOf(flow, { condition: test.operand, holds: !holds }, value);
  if (test.kind === 'logical')
    return (
      directionOf(flow, { condition: test.left, holds }, value) ??
      directionOf(flow, { condition: test.right, holds }, value)
    );
  if (test.kind !== 'binary' || !['<', '<=', '>', '>='].includes(test.operator)) return undefined;
  const isLeft = flow.same(value, test.left);
  if (!isLeft && !flow.same(value, test.right)) return undefined;
  return (test.operator.startsWith('<') === holds) === isLeft ? 'min' : 'max';
}

/** Asks whether an element's place is odd, in order to treat half of the input differently. */
export function testsParity(flow: Flow, condition: Expression): boolean {
  return allExpressions([condition]).some(
    (part) =>
      part.kind === 'binary' &&
      ['%2', '&1'].includes(part.operator + flow.constantOf(part.right)) &&
      has(flow.sourcesOf(part.left), isGroupId),
  );
}

/** Kahan's `(t - sum) - y` where `t = sum + y`, or a variable that holds only that: 0, were there no rounding. */
export function isRoundingError(flow: Flow, expression: Expression): boolean {
  if (!isFloat(expression.type)) return false;
  if (expression.kind !== 'variable') return undoesAddition(flow, expression);
  const values = flow.definitionsOf(expression.variable).map((statement) => 'value' in statement && statement.value);
  const errors = values.filter((value) => !value || flow.constantOf(value) !== 0);
  return errors.length > 0 && errors.every((value) => value && undoesAddition(flow, value));
}

function undoesAddition(flow: Flow, expression: Expression): boolean {
  const outer = flow.resolve(expression);
  if (outer.kind !== 'binary' || (outer.operator !== '-' && outer.operator !== '+')) return false;
  return [outer.left, outer.right].some((side) => {
    const inner = flow.resolve(side);
    if (inner.kind !== 'binary' || inner.operator !== '-') return false;
    const terms = [inner.left, inner.right, side === outer.left ? outer.right : outer.left];
    return terms.some((term) => {
      const sum = flow.resolve(term);
      if (sum.kind !== 'binary' || sum.operator !== '+') return false;
      return [sum.left, sum.right].every((addend) => terms.some((other) => flow.same(other, addend)));
    });
  });
}
