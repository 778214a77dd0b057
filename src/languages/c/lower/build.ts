/** Makes IR expressions, folding what is constant. A node takes its first operand's span until its maker says better. */
import type { Span } from '../../../base/diagnostic';
import {
  isBigInt,
  isFloat,
  isSigned,
  type NumberType,
  type Scalar,
  type ScalarType,
  SIZE_OF,
} from '../../../base/scalar';
import type { BinaryOperator, LaneFunction, UnaryOperator, WorkItemQuery } from '../../../ir/builtins/builtin';
import {
  binaryOperation,
  conversion,
  isComparison,
  reinterpretation,
  unaryOperation,
} from '../../../ir/builtins/operators';
import type { Expression, Variable } from '../../../ir/ir';

export function constant(type: ScalarType, value: Scalar, span: Span): Expression {
  return { kind: 'constant', type, span, value: isBigInt(type) ? BigInt(value) : Number(value) };
}

export function read(variable: Variable, span: Span): Expression {
  return { kind: 'variable', type: variable.type, span, variable };
}

function isInteger(expression: Expression, value: number): boolean {
  return expression.kind === 'constant' && !isFloat(expression.type) && Number(expression.value) === value;
}

export function unary(operator: UnaryOperator, operand: Expression): Expression {
  const { type, span } = operand;
  if (operand.kind === 'constant') return constant(type, unaryOperation(operator, type)(operand.value), span);
  if (operator === '!' && operand.kind === 'unary' && operand.operator === '!') return operand.operand;
  return { kind: 'unary', type, span, operator, operand };
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  const type = isComparison(operator) ? 'bool' : left.type;
  const { span } = left;
  if (left.kind === 'constant' && right.kind === 'constant') {
    return constant(type, binaryOperation(operator, left.type)(left.value, right.value), span);
  }
  if (operator === '+' && isInteger(left, 0)) return right;
  if (['+', '-', '|', '<<', '>>'].includes(operator) && isInteger(right, 0)) return left;
  if (['*', '/'].includes(operator) && isInteger(right, 1)) return left;
  if (left.kind === 'convert' && left.operand.type === 'bool' && isInteger(right, 0)) {
    if (operator === '!=') return left.operand;
    if (operator === '==') return unary('!', left.operand);
  }
  return { kind: 'binary', type, span, operator, left, right };
}

/** `binary` with a whole number on the right. */
export function binaryWith(operator: BinaryOperator, left: Expression, right: number): Expression {
  const type = operator === '<<' || operator === '>>' ? 'uint' : left.type;
  return binary(operator, left, constant(type, right, left.span));
}

export function logical(operator: '&&' | '||', left: Expression, right: Expression): Expression {
  const neutral = operator === '&&' ? 1 : 0;
  if (left.kind === 'constant') return left.value === neutral ? right : left;
  if (isInteger(right, neutral)) return left;
  return { kind: 'logical', type: 'bool', span: left.span, operator, left, right };
}

export function choose(condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  if (condition.kind === 'constant') return condition.value ? whenTrue : whenFalse;
  return { kind: 'choose', type: whenTrue.type, span: condition.span, condition, whenTrue, whenFalse };
}

/** The option at `index`, which is used many times; the last one if there is no such option. */
export function pick(index: Expression, options: readonly Expression[]): Expression {
  return options.reduceRight((others, option, at) => choose(binaryWith('==', index, at), option, others));
}

/** Whether converting `from` to `through` and on to `to` is the same as converting directly. */
function isDetour(from: ScalarType, through: ScalarType, to: ScalarType): boolean {
  if (from === 'bool') return true;
  if (isFloat(from) || isFloat(through) || through === 'bool') return false;
  const keepsValue = SIZE_OF[through] > SIZE_OF[from] && (isSigned(through) || !isSigned(from));
  const keepsLowBits = SIZE_OF[through] >= SIZE_OF[to] && !isFloat(to) && to !== 'bool';
  return keepsValue || keepsLowBits;
}

export function convert(operand: Expression, type: ScalarType): Expression {
  const { span } = operand;
  if (operand.type === type) return operand;
  if (operand.kind === 'constant') return constant(type, conversion(operand.type, type)(operand.value), span);
  if (operand.kind === 'convert' && isDetour(operand.operand.type, operand.type, type)) {
    return convert(operand.operand, type);
  }
  return { kind: 'convert', type, span, operand };
}

export function promote(operand: Expression): Expression {
  return SIZE_OF[operand.type] < 4 ? convert(operand, 'int') : operand;
}

/** The same bits as another type of the same size. */
export function bitcast(operand: Expression, type: ScalarType): Expression {
  const { span } = operand;
  if (isFloat(operand.type) === isFloat(type)) return convert(operand, type);
  if (operand.kind === 'constant') {
    const value = reinterpretation(operand.type, type)(operand.value);
    // A JavaScript NaN does not keep its bits.
    if (!Number.isNaN(value)) return constant(type, value, span);
  }
  return { kind: 'bitcast', type, span, operand };
}

export function apply(
  laneFunction: LaneFunction,
  overload: NumberType,
  type: ScalarType,
  args: readonly Expression[],
): Expression {
  const { span } = args[0];
  const values = args.flatMap((argument) => (argument.kind === 'constant' ? [argument.value] : []));
  if (values.length < args.length) return { kind: 'apply', type, span, function: laneFunction, overload, args };
  return constant(type, laneFunction.evaluate(overload)(values[0], values[1], values[2]), span);
}

export function workItem(query: WorkItemQuery, dimension: number, span: Span): Expression {
  return { kind: 'workItem', type: 'uint', span, query, dimension };
}

/** A vector's truth value: -1 where `condition` holds, otherwise 0. */
export function laneMask(condition: Expression, type: ScalarType): Expression {
  return convert(unary('-', convert(condition, 'int')), type);
}
