/** What C's maths library has and JavaScript's lacks, on doubles. */
import { decompose, recompose, roundedQuotient } from './exact';

export function copysign(x: number, y: number): number {
  return y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x);
}

export function rint(x: number): number {
  const up = Math.round(x);
  return copysign(up - x === 0.5 && up % 2 !== 0 ? up - 1 : up, x);
}

export function pow(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

export function powr(x: number, y: number): number {
  return x < 0 || Number.isNaN(y * Math.log(x)) ? Number.NaN : Math.abs(x) ** y;
}

export function rootn(x: number, n: number): number {
  if (n === 0 || (x < 0 && n % 2 === 0)) return Number.NaN;
  return copysign(Math.abs(x) ** (1 / n), n % 2 === 0 ? 1 : x);
}

export function logb(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return Math.log(Math.abs(x));
  const { significand, exponent } = decompose(Math.abs(x));
  return significand.toString(2).length - 1 + exponent;
}

export function ldexp(x: number, power: number): number {
  if (x === 0 || !Number.isFinite(x)) return x;
  const { significand, exponent } = decompose(x);
  return recompose(significand, exponent + Math.max(power, -2200));
}

/** `x * y + z` with one rounding, to a significand of `bits`. */
export function fma(x: number, y: number, z: number, bits: number): number {
  if (![x, y].every(Number.isFinite) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const [a, b, c] = [x, y, z].map(decompose);
  const exponent = Math.min(a.exponent + b.exponent, c.exponent);
  const product = (a.significand * b.significand) << BigInt(a.exponent + b.exponent - exponent);
  return recompose(product + (c.significand << BigInt(c.exponent - exponent)), exponent, bits);
}

/** What is left of `x` after the nearest multiple of `y`, and that multiple's sign and last seven bits. */
export function remquo(x: number, y: number): { remainder: number; quotient: number } {
  if (y === 0 || !Number.isFinite(x) || !Number.isFinite(y)) return { remainder: x % y, quotient: 0 };
  const parts = [x, y].map((value) => decompose(Math.abs(value)));
  const unit = Math.min(...parts.map((part) => part.exponent));
  const [dividend, divisor] = parts.map((part) => part.significand << BigInt(part.exponent - unit));
  const quotient = roundedQuotient(dividend, divisor);
  return {
    remainder: recompose(dividend - quotient * divisor, unit) * copysign(1, x),
    quotient: (Number(quotient & 127n) * Math.sign(x) * Math.sign(y)) | 0,
  };
}

export function sinpi(x: number): number {
  const turn = Math.abs(x) % 2;
  const half = turn % 1;
  const size = Math.sin(Math.PI * Math.min(half, 1 - half));
  return (turn > 1 ? -size : size) * copysign(1, x);
}

export function cospi(x: number): number {
  return sinpi(0.5 - (Math.abs(x) % 2)) + 0;
}

/** Its power series near zero; further out, 1 minus a continued fraction. */
export function erf(x: number): number {
  if (Math.abs(x) >= 1) return copysign(1 - erfc(Math.abs(x)), x);
  let series = 1;
  for (let n = 25; n > 0; n--) series = 1 + (series * 2 * x * x) / (2 * n + 1);
  return (2 / Math.sqrt(Math.PI)) * x * Math.exp(-x * x) * series;
}

export function erfc(x: number): number {
  if (x < 1) return 1 - erf(x);
  let fraction = x;
  for (let n = 250; n > 0; n--) fraction = x + n / 2 / fraction;
  return Math.exp(-x * x) / Math.sqrt(Math.PI) / fraction;
}

const STIRLING_SERIES = [1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12];

export function lgamma(x: number): number {
  if (Math.abs(x) === Infinity) return Infinity;
  if (x <= 0) return Math.log(Math.PI / Math.abs(sinpi(x))) - lgamma(1 - x);
  if (x < 20) return Math.log(tgamma(x));
  const series = STIRLING_SERIES.reduce((sum, coefficient) => sum / (x * x) + coefficient);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series / x;
}

export function tgamma(x: number): number {
  if (x < 0) return Number.isInteger(x) ? Number.NaN : Math.PI / sinpi(x) / tgamma(1 - x);
  if (Number.isInteger(x) && x > 0 && x < 172) return x === 1 ? 1 : (x - 1) * tgamma(x - 1);
  return x < 20 ? tgamma(x + 1) / x : Math.exp(lgamma(x));
}
