/** The ways to fold many values into one, under all the names that they go by. */

import { isBigInt, isFloat, isSigned, rangeOf, type Scalar, type ScalarType } from '../base/scalar';
import type { Combiner } from './builtins/builtin';

export type Operation = 'sum' | 'product' | 'min' | 'max' | 'and' | 'or' | 'xor';

interface OperationRow {
  /** Its operator, and its names as a function, an atomic, a collective and a host file's check. */
  readonly names: readonly string[];
  readonly noun: string;
  /** What stands between two of its terms, if anything does. */
  readonly sign?: string;
  readonly neutral: 0 | 1 | 'highest' | 'lowest' | 'all-bits';
  /** Whether taking a term twice changes nothing. */
  readonly idempotent: boolean;
}

export const OPERATIONS: Readonly<Record<Operation, OperationRow>> = {
  sum: { names: ['+', 'add', 'sum', 'dot'], noun: 'sum', sign: '+', neutral: 0, idempotent: false },
  product: { names: ['*', 'product'], noun: 'product', sign: '×', neutral: 1, idempotent: false },
  min: { names: ['min', 'fmin', 'argmin'], noun: 'minimum', neutral: 'highest', idempotent: true },
  max: { names: ['max', 'fmax', 'argmax'], noun: 'maximum', neutral: 'lowest', idempotent: true },
  and: { names: ['&', 'and'], noun: 'AND', sign: '&', neutral: 'all-bits', idempotent: true },
  or: { names: ['|', 'or'], noun: 'OR', sign: '|', neutral: 0, idempotent: true },
  xor: { names: ['^', 'xor'], noun: 'XOR', sign: '^', neutral: 0, idempotent: false },
};

const BY_NAME = new Map(
  Object.entries(OPERATIONS).flatMap(([operation, { names }]) => names.map((name) => [name, operation as Operation])),
);

export function operationNamed(name: string | undefined): Operation | undefined {
  return name === undefined ? undefined : BY_NAME.get(name);
}

export function operationOf(combiner: Combiner): Operation {
  return combiner === 'add' ? 'sum' : combiner;
}

/** The value that leaves the operation's result as it is. */
export function neutralOf(operation: Operation, type: ScalarType): Scalar {
  const { neutral } = OPERATIONS[operation];
  if (typeof neutral === 'number') return isBigInt(type) ? BigInt(neutral) : neutral;
  if (type === 'bool') return Number(neutral !== 'lowest');
  if (isFloat(type)) return neutral === 'lowest' ? -Infinity : Infinity;
  const { min, max } = rangeOf(type);
  const value = neutral === 'lowest' ? min : neutral === 'all-bits' && isSigned(type) ? -1n : max;
  return isBigInt(type) ? value : Number(value);
}
