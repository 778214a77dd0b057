/** Floats of 16 bits. A kernel computes with them as `float`s that are rounded at each step, and stores their bits. */
import { formatScalar, type Scalar, type ScalarType } from './scalar';

export type NarrowFloat = 'half' | 'bfloat16';

const SIGN = 0x8000;
const NAN = 0x7fff;

function formatWith(fraction: number): { one: number; lowest: number; infinity: number } {
  return { one: 2 ** fraction, lowest: 2 - 2 ** (14 - fraction), infinity: SIGN - 2 ** fraction };
}

const FORMATS = { half: formatWith(10), bfloat16: formatWith(7) };

export function fromNarrowBits(narrow: NarrowFloat, bits: number): number {
  const { one, lowest, infinity } = FORMATS[narrow];
  const size = bits & ~SIGN;
  if (size > infinity) return Number.NaN;
  const steps = Math.max(0, Math.floor(size / one) - 1);
  const value = size === infinity ? Infinity : (size / one - steps) * 2 ** (lowest + steps);
  return bits & SIGN ? -value : value;
}

/** Rounds to the nearest, and a tie to the even neighbour. */
export function toNarrowBits(narrow: NarrowFloat, value: number): number {
  if (Number.isNaN(value)) return NAN;
  const { one, lowest, infinity } = FORMATS[narrow];
  const size = Math.min(Math.abs(value), 2 ** 128);
  const power = Math.max(lowest, Math.floor(Math.log2(size)));
  const units = (size / 2 ** power) * one;
  const rounded = Math.round(units) - Number(units % 2 === 0.5);
  return Math.min(infinity, (power - lowest) * one + rounded) | (value < 0 || Object.is(value, -0) ? SIGN : 0);
}

/** The number that a cell stands for. */
export function numberIn(cell: Scalar, narrow: NarrowFloat | undefined): Scalar {
  return narrow ? fromNarrowBits(narrow, Number(cell)) : cell;
}

export function formatCell(cell: Scalar, { type, narrow }: { type: ScalarType; narrow?: NarrowFloat }): string {
  return formatScalar(numberIn(cell, narrow), narrow ? 'float' : type);
}
