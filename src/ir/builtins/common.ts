/** Minimum, maximum, and the blends and steps that are made of them. */
import { isFloat, type NumberType, SIZE_OF } from '../../base/scalar';
import type { BuiltinEffect, Composer, LaneFunction } from './builtin';
import { apply, constant, eachLane, floatFunction, fromLibrary, lanewise, wgslCall } from './compose';
import { binaryOperation } from './operators';

function ordering(name: 'min' | 'max', evaluate: LaneFunction['evaluate']): LaneFunction {
  const native = (type: NumberType): boolean => !isFloat(type) && SIZE_OF[type] <= 4;
  return {
    name,
    totalForm: `f${name}`,
    evaluate,
    wgsl: (type, args) => (native(type) ? wgslCall(name, args) : fromLibrary(name)(type, args)),
  };
}

const less = binaryOperation('<', 'double');

// By the specification's formulas, which decide what a NaN does.
export const MIN = ordering('min', () => (x, y) => (less(y, x) ? y : x));
export const MAX = ordering('max', () => (x, y) => (less(x, y) ? y : x));
export const FMIN = floatFunction('fmin', (x, y) => (y < x || Number.isNaN(x) ? y : x), { double: true });
export const FMAX = floatFunction('fmax', (x, y) => (x < y || Number.isNaN(x) ? y : x), { double: true });

/** How a collective's `min` or `max` joins two values. Floats ignore NaN, so that the order does not matter. */
export function combinerFunction(combiner: 'min' | 'max', type: NumberType): LaneFunction {
  if (isFloat(type)) return combiner === 'min' ? FMIN : FMAX;
  return combiner === 'min' ? MIN : MAX;
}

export function clamp<V>(c: Composer<V>, type: NumberType, x: V, low: V, high: V): V {
  return apply(c, combinerFunction('min', type), type, apply(c, combinerFunction('max', type), type, x, low), high);
}

export const COMMON = {
  min: lanewise(MIN),
  max: lanewise(MAX),
  clamp: eachLane(clamp),
  degrees: eachLane((c, type, x) => c.binary('*', x, constant(c, type, 180 / Math.PI))),
  radians: eachLane((c, type, x) => c.binary('*', x, constant(c, type, Math.PI / 180))),
  mix: eachLane((c, _, x, y, share) => c.binary('+', x, c.binary('*', c.binary('-', y, x), share))),
  step: eachLane((c, type, edge, x) => c.choose(c.binary('<', x, edge), constant(c, type, 0), constant(c, type, 1))),
  smoothstep: eachLane((c, type, from, to, x) => {
    const [zero, one, two, three] = [0, 1, 2, 3].map((value) => constant(c, type, value));
    const t = clamp(c, type, c.binary('/', c.binary('-', x, from), c.binary('-', to, from)), zero, one);
    return c.binary('*', c.binary('*', t, t), c.binary('-', three, c.binary('*', two, t)));
  }),
  sign: lanewise(floatFunction('sign', (x) => (Number.isNaN(x) ? 0 : Math.sign(x)), { double: true })),
} satisfies Record<string, BuiltinEffect>;
