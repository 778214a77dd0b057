import { isBigInt, isFloat, type NumberType, rangeOf, type Scalar } from '../base/scalar';
import type { HostNumber } from './host';

const SPECIAL_FLOATS = new Map([
  ['inf', Infinity],
  ['-inf', -Infinity],
  ['nan', Number.NaN],
]);

/** Undefined if the type cannot hold the number. Floats round. */
export function toScalar(number: HostNumber, type: NumberType): Scalar | undefined {
  if (isFloat(type)) {
    const value = typeof number === 'number' ? number : (SPECIAL_FLOATS.get(number) ?? decimal(number));
    return value !== undefined && type === 'float' ? Math.fround(value) : value;
  }
  if (!(typeof number === 'number' ? Number.isInteger(number) : /^[-+]?\d{1,20}$/.test(number))) return undefined;
  const integer = BigInt(number);
  const { min, max } = rangeOf(type);
  if (integer < min || integer > max) return undefined;
  return isBigInt(type) ? integer : Number(integer);
}

function decimal(text: string): number | undefined {
  return text.trim() === '' || Number.isNaN(Number(text)) ? undefined : Number(text);
}

export function toHostNumber(value: Scalar): HostNumber {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Number.isFinite(value)) return value;
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}
