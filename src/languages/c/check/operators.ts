import type { Span } from '../../../base/diagnostic';
import { isFloat } from '../../../base/scalar';
import type { ArithmeticOperator, BinaryOperator, UnaryOperator } from '../../../ir/builtins/builtin';
import { integerOfSize } from '../../../ir/builtins/compose';
import { isComparison } from '../../../ir/builtins/operators';
import type { Dialect } from '../dialect';
import { CompileError, type DiagnosticLog } from '../log';
import type { CExpression } from '../tree';
import {
  BOOL,
  INT,
  isArithmetic,
  laneOf,
  numberType,
  sameType,
  scalarType,
  sizeOf,
  type Type,
  type TypeOf,
  widthOf,
} from '../types';
import {
  asCondition,
  asInteger,
  assignable,
  commonScalar,
  converted,
  isNull,
  named,
  nullPointer,
  promote,
  spacesOverlap,
} from './conversions';
import { decayed, requireWritable } from './objects';

const INTEGER_OPERATORS: readonly string[] = ['%', '&', '|', '^', '<<', '>>'];

function truthType(operand: Type): Type {
  return operand.kind === 'vector' ? numberType(integerOfSize(sizeOf(laneOf(operand)), true), operand.width) : BOOL;
}

function hasFloatLanes(type: Type): boolean {
  return isArithmetic(type) && isFloat(type.scalar);
}

function cannotCombine(dialect: Dialect, operator: string, a: Type, b: Type, span: Span): CompileError {
  let hint = '';
  if (a.kind === 'vector' && b.kind === 'vector' && a.width === b.width) hint = ` ${dialect.hints.mixedVectors}`;
  if (INTEGER_OPERATORS.includes(operator) && [a, b].some(hasFloatLanes)) {
    hint = operator === '%' ? ' Use `fmod` for floats.' : ' It needs integers.';
  }
  return new CompileError(`\`${operator}\` cannot combine ${named(dialect, a)} and ${named(dialect, b)}.${hint}`, span);
}

/** The type in which two numbers meet. A scalar takes on the type of a vector. */
function commonType(dialect: Dialect, operator: string, a: Type, b: Type, span: Span): Type {
  if (a.kind === 'scalar' && b.kind === 'scalar') {
    const floats = [a, b].filter(hasFloatLanes);
    if (floats[0]?.narrow && floats.every((type) => sameType(type, floats[0]))) return floats[0];
    return scalarType(commonScalar(a.scalar, b.scalar));
  }
  const [vector, other] = a.kind === 'vector' ? [a, b] : [b, a];
  const fits = other.kind === 'scalar' ? hasFloatLanes(vector) || !isFloat(other.scalar) : sameType(vector, other);
  if (vector.kind === 'vector' && fits) return vector;
  throw cannotCombine(dialect, operator, a, b, span);
}

/** Both operands of an arithmetic operator or a comparison, converted for it. */
function balance(
  dialect: Dialect,
  operator: BinaryOperator,
  left: CExpression,
  right: CExpression,
  span: Span,
): [CExpression, CExpression] {
  const [a, b] = [left.type, right.type];
  const needsIntegers = INTEGER_OPERATORS.includes(operator) && [a, b].some(hasFloatLanes);
  if (!isArithmetic(a) || !isArithmetic(b) || needsIntegers) throw cannotCombine(dialect, operator, a, b, span);
  if (operator !== '<<' && operator !== '>>') {
    const type = commonType(dialect, operator, a, b, span);
    return [converted(left, type), converted(right, type)];
  }
  if (b.kind === 'vector' && widthOf(a) !== b.width) throw cannotCombine(dialect, operator, a, b, span);
  const count = b.kind === 'vector' ? right : converted(right, numberType(commonScalar(b.scalar, 'int'), widthOf(a)));
  return [promote(left), count];
}

export function unary(
  dialect: Dialect,
  operator: UnaryOperator | '+',
  expression: CExpression,
  span: Span,
): CExpression {
  if (operator === '!' && expression.type.kind !== 'vector') {
    return { kind: 'unary', operator, operand: asCondition(dialect, expression), type: BOOL, span };
  }
  if (!isArithmetic(expression.type) || (operator === '~' && hasFloatLanes(expression.type))) {
    throw new CompileError(`\`${operator}\` cannot be applied to ${named(dialect, expression.type)}.`, span);
  }
  const operand = promote(expression);
  if (operator === '+') return { ...operand, span };
  return { kind: 'unary', operator, operand, type: operator === '!' ? truthType(operand.type) : operand.type, span };
}

export function binary(
  dialect: Dialect,
  operator: BinaryOperator,
  first: CExpression,
  second: CExpression,
  span: Span,
): CExpression {
  const operands = [decayed(first), decayed(second)] as const;
  if (operands.some(({ type }) => type.kind === 'pointer'))
    return pointerArithmetic(dialect, operator, ...operands, span);
  const [left, right] = balance(dialect, operator, ...operands, span);
  return {
    kind: 'binary',
    operator,
    left,
    right,
    type: isComparison(operator) ? truthType(left.type) : left.type,
    span,
  };
}

function pointerArithmetic(
  dialect: Dialect,
  operator: BinaryOperator,
  a: CExpression,
  b: CExpression,
  span: Span,
): CExpression {
  const [pointer, other] = a.type.kind === 'pointer' ? [a, b] : [b, a];
  if (other.type.kind !== 'pointer' && (operator === '+' || (operator === '-' && pointer === a))) {
    const offset = asInteger(dialect, other, 'An offset from a pointer');
    return { kind: 'pointerOffset', operator, pointer, offset, type: pointer.type, span };
  }
  const pair = matchPointers(a, b);
  if (pair && isComparison(operator)) {
    return { kind: 'pointerBinary', operator, left: pair[0], right: pair[1], type: BOOL, span };
  }
  if (pair && operator === '-' && a.type.kind === 'pointer' && b.type.kind === 'pointer') {
    if (sameType(a.type.target, b.type.target)) {
      return { kind: 'pointerBinary', operator, left: pair[0], right: pair[1], type: INT, span };
    }
  }
  throw cannotCombine(dialect, operator, a.type, b.type, span);
}

/** Brings two pointers, or a pointer and null, to one type. */
function matchPointers(a: CExpression, b: CExpression): [CExpression, CExpression] | undefined {
  if (a.type.kind === 'pointer' && isNull(b)) return [a, nullPointer(a.type, b.span)];
  if (b.type.kind === 'pointer' && isNull(a)) return [nullPointer(b.type, a.span), b];
  if (a.type.kind !== 'pointer' || b.type.kind !== 'pointer' || !spacesOverlap(a.type, b.type)) return undefined;
  const type: TypeOf<'pointer'> = { ...a.type, space: a.type.space === b.type.space ? a.type.space : 'generic' };
  return [converted(a, type), converted(b, type)];
}

export function logical(
  dialect: Dialect,
  operator: '&&' | '||',
  a: CExpression,
  b: CExpression,
  span: Span,
): CExpression {
  if (a.type.kind !== 'vector' && b.type.kind !== 'vector') {
    return {
      kind: 'logical',
      operator,
      left: asCondition(dialect, a),
      right: asCondition(dialect, b),
      type: BOOL,
      span,
    };
  }
  const type = commonType(dialect, operator, a.type, b.type, span);
  return {
    kind: 'logical',
    operator,
    left: converted(a, type),
    right: converted(b, type),
    type: truthType(type),
    span,
  };
}

export function conditional(
  dialect: Dialect,
  test: CExpression,
  first: CExpression,
  second: CExpression,
  span: Span,
): CExpression {
  const [a, b] = [decayed(first), decayed(second)];
  if (test.type.kind === 'vector') return lanewiseConditional(dialect, test, a, b, span);
  const [whenTrue, whenFalse] = matchPointers(a, b) ?? matchArms(dialect, a, b, span);
  return { kind: 'conditional', condition: asCondition(dialect, test), whenTrue, whenFalse, type: whenTrue.type, span };
}

function matchArms(dialect: Dialect, a: CExpression, b: CExpression, span: Span): [CExpression, CExpression] {
  if (a.type.kind !== 'scalar' && sameType(a.type, b.type)) return [a, b];
  const type = [a.type, b.type].find(({ kind }) => kind === 'void') ?? commonType(dialect, '?:', a.type, b.type, span);
  return [converted(a, type), converted(b, type)];
}

function lanewiseConditional(
  dialect: Dialect,
  condition: CExpression,
  a: CExpression,
  b: CExpression,
  span: Span,
): CExpression {
  const width = widthOf(condition.type);
  const common = commonType(dialect, '?:', a.type, b.type, span);
  const type = common.kind === 'scalar' ? numberType(commonScalar(common.scalar, 'int'), width) : common;
  if (hasFloatLanes(condition.type) || widthOf(type) !== width) {
    throw new CompileError(
      `${named(dialect, condition.type)} cannot choose between the lanes of ${named(dialect, type)}.`,
      span,
    );
  }
  return { kind: 'conditional', condition, whenTrue: converted(a, type), whenFalse: converted(b, type), type, span };
}

export function assign(target: CExpression, source: CExpression, span: Span, log: DiagnosticLog): CExpression {
  requireWritable(target, log);
  if (target.type.kind === 'void') throw new CompileError('Nothing can be stored as `void`.', span);
  const value = assignable(source, target.type, log.quote(target.span), log);
  return { kind: 'assign', target, value, type: target.type, span };
}

export interface UpdateOperands {
  readonly operator: ArithmeticOperator;
  readonly target: CExpression;
  readonly postfix: boolean;
  readonly span: Span;
}

/** Without `operand`, this is `++` or `--`. */
export function update(node: UpdateOperands, operand: CExpression | undefined, log: DiagnosticLog): CExpression {
  const { operator, target, span } = node;
  const { type } = target;
  requireWritable(target, log);
  const source = operand ? decayed(operand) : ({ kind: 'constant', value: 1, type: INT, span } as const);
  if (type.kind === 'pointer' && (operator === '+' || operator === '-')) {
    return {
      ...node,
      kind: 'update',
      value: asInteger(log.dialect, source, 'An offset from a pointer'),
      operationType: type,
      type,
    };
  }
  const [left, value] = balance(log.dialect, operator, target, source, span);
  if (widthOf(left.type) !== widthOf(type)) throw cannotCombine(log.dialect, `${operator}=`, type, source.type, span);
  return { ...node, kind: 'update', value, operationType: left.type, type };
}
