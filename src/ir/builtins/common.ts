/** OpenCL's common functions. */
import { FLOAT_TYPES, isFloat, NUMBER_TYPES, type NumberType, SIZE_OF } from '../../base/scalar';
import type { Builtin, Composer, LaneFunction } from './builtin';
import { binaryOperation } from './operators';
import { apply, constant, eachLane, family, floatFunction, fromLibrary, lanewise, wgslCall } from './rows';

function ordering(name: 'min' | 'max', evaluate: LaneFunction['evaluate']): LaneFunction {
  const native = (type: NumberType): boolean => !isFloat(type) && SIZE_OF[type] <= 4;
  return {
    name,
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

const anyNumber = family(NUMBER_TYPES);
const row = family(FLOAT_TYPES);

export const COMMON: readonly Builtin[] = [
  anyNumber(
    ['T min(T x, T y)', 'T min(T x, S y)'],
    'The smaller value. For floats that may be infinite or NaN, use `fmin`.',
    lanewise(MIN),
  ),
  anyNumber(
    ['T max(T x, T y)', 'T max(T x, S y)'],
    'The larger value. For floats that may be infinite or NaN, use `fmax`.',
    lanewise(MAX),
  ),
  anyNumber(
    ['T clamp(T x, T low, T high)', 'T clamp(T x, S low, S high)'],
    '`x`, held between `low` and `high`.',
    eachLane(clamp),
  ),
  row(
    'T degrees(T radians)',
    'An angle in degrees.',
    eachLane((c, type, x) => c.binary('*', x, constant(c, type, 180 / Math.PI))),
  ),
  row(
    'T radians(T degrees)',
    'An angle in radians.',
    eachLane((c, type, x) => c.binary('*', x, constant(c, type, Math.PI / 180))),
  ),
  row(
    ['T mix(T x, T y, T share)', 'T mix(T x, T y, S share)'],
    'The blend `x + (y - x) * share`.',
    eachLane((c, _, x, y, share) => c.binary('+', x, c.binary('*', c.binary('-', y, x), share))),
  ),
  row(
    ['T step(T edge, T x)', 'T step(S edge, T x)'],
    '0 if `x` is below `edge`, otherwise 1.',
    eachLane((c, type, edge, x) => c.choose(c.binary('<', x, edge), constant(c, type, 0), constant(c, type, 1))),
  ),
  row(
    ['T smoothstep(T from, T to, T x)', 'T smoothstep(S from, S to, T x)'],
    'Rises smoothly from 0 to 1 as `x` goes between the two edges.',
    eachLane((c, type, from, to, x) => {
      const [zero, one, two, three] = [0, 1, 2, 3].map((value) => constant(c, type, value));
      const t = clamp(c, type, c.binary('/', c.binary('-', x, from), c.binary('-', to, from)), zero, one);
      return c.binary('*', c.binary('*', t, t), c.binary('-', three, c.binary('*', two, t)));
    }),
  ),
  row(
    'T sign(T x)',
    '1 for a positive `x`, -1 for a negative one, and 0 for zero or NaN.',
    lanewise(floatFunction('sign', (x) => (Number.isNaN(x) ? 0 : Math.sign(x)), { double: true })),
  ),
];
