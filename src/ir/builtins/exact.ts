/** Doubles as integers, for the few results that must be rounded once from an exact value. */
import { reinterpretation } from './operators';

const bitsOf = reinterpretation('double', 'ulong');

/** A finite `value` is `significand` × 2^`exponent`. The significand has 53 bits unless the value is subnormal. */
export function decompose(value: number): { significand: bigint; exponent: number } {
  const bits = bitsOf(Math.abs(value)) as bigint;
  const biased = Number(bits >> 52n);
  const magnitude = BigInt.asUintN(52, bits) | (biased > 0 ? 1n << 52n : 0n);
  return { significand: value < 0 ? -magnitude : magnitude, exponent: Math.max(biased, 1) - 1075 };
}

/** The double nearest to `significand` × 2^`exponent`, or with `bits` of 24 the nearest normal float. */
export function recompose(significand: bigint, exponent: number, bits = 53): number {
  if (significand < 0n) return -recompose(-significand, exponent, bits);
  if (significand === 0n) return 0;
  const dropped = Math.max(significand.toString(2).length - bits, -1074 - exponent, 0);
  return Number(roundedQuotient(significand, 1n << BigInt(dropped))) * 2 ** (exponent + dropped);
}

/** For operands that are not negative. Halves go to the even neighbour. */
export function roundedQuotient(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return 2n * (dividend % divisor) + (quotient & 1n) > divisor ? quotient + 1n : quotient;
}
