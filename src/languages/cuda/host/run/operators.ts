/** C's operators on values that are loaded. */
import { isFloat, type ScalarType, SIZE_OF } from '../../../../base/scalar';
import type { BinaryOperator, UnaryOperator } from '../../../../ir/builtins/builtin';
import { binaryOperation, conversion, isComparison, unaryOperation } from '../../../../ir/builtins/operators';
import type { CppExpression } from '../parse/syntax';
import { type HostMachine, ProgramEnd } from './machine';
import {
  bytesOf,
  firstUnknown,
  type HostPointer,
  type HostScalar,
  type HostUnknown,
  NULL_POINTER,
  number,
  numberOf,
  type RunValue,
} from './values';

/** Beyond this, a number has come out of a loop, and its making tells nothing. */
const LONGEST_MAKING = 8;
const RANKS: Readonly<Record<ScalarType, number>> = {
  bool: 0,
  char: 0,
  uchar: 0,
  short: 0,
  ushort: 0,
  int: 0,
  uint: 1,
  long: 2,
  ulong: 3,
  float: 4,
  double: 5,
};

function promoted(scalar: ScalarType): ScalarType {
  return SIZE_OF[scalar] < SIZE_OF.int ? 'int' : scalar;
}

export function asScalar(given: HostScalar, scalar: ScalarType): HostScalar {
  if (given.scalar === scalar) return given;
  return { kind: 'number', scalar, value: conversion(given.scalar, scalar)(given.value), from: given.from };
}

export function commonType(left: HostScalar, right: HostScalar): ScalarType {
  return promoted(RANKS[left.scalar] >= RANKS[right.scalar] ? left.scalar : right.scalar);
}

export function unaryValue(operator: string, operand: HostScalar): RunValue | undefined {
  const { scalar, value } = asScalar(operand, promoted(operand.scalar));
  if (operator === '+') return operand;
  return { kind: 'number', scalar, value: unaryOperation(operator as UnaryOperator, scalar)(value) };
}

export function binaryValue(
  machine: HostMachine,
  operator: string,
  left: RunValue,
  right: RunValue,
  node?: CppExpression,
): RunValue {
  if (left.kind === 'number' && right.kind === 'number')
    return onNumbers(machine, operator as BinaryOperator, left, right, node);
  const found =
    left.kind === 'pointer'
      ? onPointer(operator, left, right)
      : right.kind === 'pointer' && /^(?:\+|==|!=)$/.test(operator) && onPointer(operator, right, left);
  return found || (firstUnknown([left, right]) ?? machine.unknown(`This \`${operator}\` is not understood.`));
}

function onNumbers(
  machine: HostMachine,
  operator: BinaryOperator,
  left: HostScalar,
  right: HostScalar,
  node?: CppExpression,
): RunValue {
  const isShift = operator === '<<' || operator === '>>';
  const scalar = isShift ? promoted(left.scalar) : commonType(left, right);
  const [a, b] = [asScalar(left, scalar).value, asScalar(right, scalar).value];
  if (isComparison(operator)) return { kind: 'number', scalar: 'bool', value: binaryOperation(operator, scalar)(a, b) };
  if (isFloat(scalar)) {
    if (!'+-*/'.includes(operator)) return machine.unknown(`\`${operator}\` needs integers.`);
  } else if (!b && (operator === '/' || operator === '%'))
    throw new ProgramEnd({ span: machine.at, reason: 'It divides by zero.' });
  const value = binaryOperation(operator, scalar)(a, b);
  const depth = 1 + Math.max(left.from?.depth ?? Infinity, right.from?.depth ?? Infinity);
  return {
    kind: 'number',
    scalar,
    value,
    from: node && depth <= LONGEST_MAKING ? { node, operands: [left, right], depth } : undefined,
  };
}

function onPointer(operator: string, left: HostPointer, given: RunValue): RunValue | undefined {
  const stride = bytesOf(left.type);
  if (given.kind !== 'pointer' && (operator === '+' || operator === '-'))
    return {
      kind: 'pointer',
      type: left.type,
      block: left.block,
      offset: left.offset + (operator === '+' ? stride : -stride) * numberOf(given),
    };
  const right = numberOf(given) === 0 ? NULL_POINTER : given;
  if (right.kind !== 'pointer') return undefined;
  const apart = left.block === right.block ? left.offset - right.offset : 1;
  if (Number.isNaN(apart)) return undefined;
  if (operator === '-') return number('long', apart / stride);
  return isComparison(operator as BinaryOperator)
    ? number('bool', Number(binaryOperation(operator as BinaryOperator, 'double')(apart, 0)))
    : undefined;
}

export function truthOf(value: RunValue): boolean | HostUnknown {
  if (value.kind === 'number') return value.value !== 0 && value.value !== 0n;
  if (value.kind === 'pointer') return value.block !== undefined;
  return value.kind === 'unknown' ? value : true;
}
