/** Folds that do not wrap, and round once at most. */
import type { NumberType, Scalar } from '../base/scalar';

/** A list in which some places may be empty. */
export interface Values {
  readonly type: NumberType;
  readonly length: number;
  at(index: number): Scalar | undefined;
}

export function exactSum(values: Values, floats: boolean): Scalar {
  return floats ? floatSum(values) : integerSum(values);
}

function integerSum({ length, at }: Values): bigint {
  let [total, small] = [0n, 0];
  for (let index = 0; index < length; index++) {
    const value = at(index) ?? 0;
    if (typeof value === 'bigint') total += value;
    else small += value;
    if (Math.abs(small) > 2 ** 52) [total, small] = [total + BigInt(small), 0];
  }
  return total + BigInt(small);
}

/** Shewchuk's method: the running sum is held without error, as doubles whose digits do not overlap. */
function floatSum({ length, at }: Values): number {
  const parts: number[] = [];
  let [used, unbounded] = [0, 0];
  for (let index = 0; index < length; index++) {
    let sum = Number(at(index) ?? 0);
    if (!Number.isFinite(sum)) {
      unbounded += sum;
      continue;
    }
    let kept = 0;
    for (let i = 0; i < used; i++) {
      const next = sum + parts[i];
      const error = Math.abs(sum) < Math.abs(parts[i]) ? sum - (next - parts[i]) : parts[i] - (next - sum);
      if (error !== 0 && Number.isFinite(next)) parts[kept++] = error;
      sum = next;
    }
    parts[kept] = sum;
    used = kept + 1;
  }
  return unbounded !== 0 ? unbounded : parts.slice(0, used).reduce((sum, part) => sum + part, 0);
}

/** An integer product past the range of a double counts as infinite, so that its digits cannot fill the memory. */
export function exactProduct({ length, at }: Values, floats: boolean): Scalar {
  // The exponent is kept apart, so that only the whole product can overflow.
  let [scaled, exponent] = [1, 0];
  const reduced = (value: number): number => {
    const shift = value !== 0 && Number.isFinite(value) ? Math.min(1023, Math.floor(Math.log2(Math.abs(value)))) : 0;
    exponent += shift;
    return value / 2 ** shift;
  };
  for (let index = 0; index < length; index++) scaled = reduced(scaled * reduced(Number(at(index) ?? 1)));
  if (scaled !== 0 && Number.isFinite(scaled)) scaled *= 2 ** exponent;
  if (floats || scaled === 0 || !Number.isFinite(scaled)) return scaled;
  let product = 1n;
  for (let index = 0; index < length; index++) product *= BigInt(at(index) ?? 1);
  return product;
}

/** Skips NaN. */
export function extreme({ length, at }: Values, which: 'min' | 'max'): Scalar | undefined {
  let best: Scalar | undefined;
  for (let index = 0; index < length; index++) {
    const value = at(index);
    if (value === undefined || Number.isNaN(value)) continue;
    if (best === undefined || (which === 'min' ? value < best : value > best)) best = value;
  }
  return best;
}
