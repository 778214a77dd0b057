/** Maths functions. Each is a JavaScript function on doubles here, and a WGSL function in `shaders/`. */
import { type NumberType, SIZE_OF } from '../../base/scalar';
import type { BuiltinEffect, Composer, LaneFunction } from './builtin';
import { FMAX, FMIN } from './common';
import {
  apply,
  composed,
  constant,
  eachLane,
  floatFunction,
  integerOfSize,
  type LaneComposition,
  lanewise,
} from './compose';
import { reinterpretation } from './operators';
import * as special from './special-functions';

export const FABS = floatFunction('fabs', Math.abs, { native: 'abs', double: true });
export const SQRT = floatFunction('sqrt', Math.sqrt, { native: 'sqrt', double: true });
export const FLOOR = floatFunction('floor', Math.floor, { native: 'floor', double: true });
export const CEIL = floatFunction('ceil', Math.ceil, { native: 'ceil', double: true });
export const RINT = floatFunction('rint', special.rint, { native: 'round', double: true });
export const COPYSIGN = floatFunction('copysign', special.copysign, { double: true });
const TRUNC = floatFunction('trunc', Math.trunc, { native: 'trunc', double: true });
const LDEXP = floatFunction('ldexp', special.ldexp, { double: true });
const SIN = floatFunction('sin', Math.sin);
const COS = floatFunction('cos', Math.cos);
const REMAINDER = floatFunction('remainder', (x, y) => special.remquo(x, y).remainder);
const QUOTIENT = floatFunction('remquo', (x, y) => special.remquo(x, y).quotient);
const LGAMMA = floatFunction('lgamma', special.lgamma);
const GAMMA_SIGN = floatFunction('lgamma_r', (x) => (Object.is(x, -0) || Math.floor(x) % 2 === -1 ? -1 : 1));
const FREXP_EXPONENT = floatFunction('frexp', (x) => (x && Number.isFinite(x) ? special.logb(x) + 1 : 0), {
  double: true,
});

const FMA: LaneFunction = {
  ...floatFunction('fma', (x, y, z) => special.fma(x, y, z, 53), { native: 'fma', double: true }),
  isSlow: (type) => type === 'double',
  evaluate: (type) => (x, y, z) => {
    const rounded = Number(x) * Number(y) + Number(z);
    if (type === 'double') return special.fma(Number(x), Number(y), Number(z), 53);
    // Rounding twice can differ from rounding once only on a float's halfway point, which has 25 bits.
    const spread = rounded * (2 ** 28 + 1);
    const halfway = spread - (spread - rounded) === rounded && Math.fround(rounded) !== rounded;
    return Math.fround(halfway ? special.fma(Number(x), Number(y), Number(z), 24) : rounded);
  },
};

export const NEXTAFTER: LaneFunction = {
  ...floatFunction('nextafter', Number, { double: true }),
  evaluate: (type) => {
    const bits = integerOfSize(SIZE_OF[type], false);
    const [toBits, fromBits] = [reinterpretation(type, bits), reinterpretation(bits, type)];
    return (x, y) => {
      if (!(x < y || x > y)) return Number.isNaN(x) ? x : y;
      const next = x === 0 ? 1n : BigInt(toBits(x)) + (x < y === x > 0 ? 1n : -1n);
      return special.copysign(Number(fromBits(type === 'float' ? Number(next) : next)), Number(x || y));
    };
  },
};

/** A function with a second result, which it stores through its last argument. */
function withSecondResult(compose: <V>(c: Composer<V>, type: NumberType, x: V, y: V) => [V, V]): BuiltinEffect {
  return composed((c, args, type) => {
    const pairs = args[0].map((x, lane) => compose(c, type, x, args[1]?.[lane]));
    c.storeThrough(
      args.length - 1,
      pairs.map((pair) => pair[1]),
    );
    return pairs.map((pair) => pair[0]);
  });
}

/** `x - whole`, but zero for an infinite `x`. */
function fractionOf<V>(c: Composer<V>, type: NumberType, x: V, whole: V): V {
  return c.choose(c.binary('==', x, whole), apply(c, COPYSIGN, type, constant(c, type, 0), x), c.binary('-', x, whole));
}

function byMagnitude(operator: '<' | '>', onTie: LaneFunction): BuiltinEffect {
  return eachLane((c, type, x, y) => {
    const [sizeX, sizeY] = [x, y].map((value) => apply(c, FABS, type, value));
    const otherwise = c.choose(c.binary(operator, sizeY, sizeX), y, apply(c, onTie, type, x, y));
    return c.choose(c.binary(operator, sizeX, sizeY), x, otherwise);
  });
}

const reciprocal: LaneComposition = (c, type, x) => c.binary('/', constant(c, type, 1), x);

export const MATHS = {
  floor: lanewise(FLOOR),
  ceil: lanewise(CEIL),
  trunc: lanewise(TRUNC),
  rint: lanewise(RINT),
  round: lanewise(floatFunction('round', (x) => special.copysign(Math.round(Math.abs(x)), x), { double: true })),
  fmod: lanewise(floatFunction('fmod', (x, y) => x % y)),
  remainder: lanewise(REMAINDER),
  remquo: withSecondResult((c, type, x, y) => [
    apply(c, REMAINDER, type, x, y),
    c.apply(QUOTIENT, type, 'int', [x, y]),
  ]),
  modf: withSecondResult((c, type, x) => {
    const whole = apply(c, TRUNC, type, x);
    return [fractionOf(c, type, x, whole), whole];
  }),
  fract: withSecondResult((c, type, x) => {
    const whole = apply(c, FLOOR, type, x);
    const fraction = fractionOf(c, type, x, whole);
    const belowOne = constant(c, type, 1 - 2 ** (type === 'float' ? -24 : -53));
    // A driver would turn a test with `>` into a `min`, which drops a NaN.
    return [c.choose(c.binary('==', fraction, constant(c, type, 1)), belowOne, fraction), whole];
  }),
  fabs: lanewise(FABS),
  copysign: lanewise(COPYSIGN),
  fmin: lanewise(FMIN),
  fmax: lanewise(FMAX),
  minmag: byMagnitude('<', FMIN),
  maxmag: byMagnitude('>', FMAX),
  fdim: eachLane((c, type, x, y) => c.choose(c.binary('<=', x, y), constant(c, type, 0), c.binary('-', x, y))),
  fma: lanewise(FMA),
  mad: eachLane((c, _, x, y, z) => c.binary('+', c.binary('*', x, y), z)),
  nextafter: lanewise(NEXTAFTER),
  ldexp: lanewise(LDEXP),
  frexp: withSecondResult((c, type, x) => {
    const exponent = c.apply(FREXP_EXPONENT, type, 'int', [x]);
    return [apply(c, LDEXP, type, x, c.binary('-', c.constant('int', 0), exponent)), exponent];
  }),
  logb: lanewise(floatFunction('logb', special.logb)),
  ilogb: eachLane((c, type, x) => {
    const exponent = c.convert(apply(c, floatFunction('logb', special.logb), type, x), 'int');
    return c.choose(c.binary('!=', x, x), c.constant('int', 2 ** 31 - 1), exponent);
  }),
  nan: eachLane((c, type) => c.constant(type, Number.NaN)),
  sqrt: lanewise(SQRT),
  rsqrt: eachLane((c, type, x) => reciprocal(c, type, apply(c, SQRT, type, x))),
  cbrt: lanewise(floatFunction('cbrt', Math.cbrt)),
  hypot: lanewise(floatFunction('hypot', (x, y) => Math.hypot(x, y))),
  pow: lanewise(floatFunction('pow', special.pow)),
  pown: lanewise(floatFunction('pown', special.pow)),
  powr: lanewise(floatFunction('powr', special.powr)),
  rootn: lanewise(floatFunction('rootn', special.rootn)),
  exp: lanewise(floatFunction('exp', Math.exp)),
  exp2: lanewise(floatFunction('exp2', (x) => 2 ** x)),
  exp10: lanewise(floatFunction('exp10', (x) => 10 ** x)),
  expm1: lanewise(floatFunction('expm1', Math.expm1)),
  log: lanewise(floatFunction('log', Math.log)),
  log2: lanewise(floatFunction('log2', Math.log2)),
  log10: lanewise(floatFunction('log10', Math.log10)),
  log1p: lanewise(floatFunction('log1p', Math.log1p)),
  erf: lanewise(floatFunction('erf', special.erf)),
  erfc: lanewise(floatFunction('erfc', special.erfc)),
  tgamma: lanewise(floatFunction('tgamma', special.tgamma)),
  lgamma: lanewise(LGAMMA),
  lgammaR: withSecondResult((c, type, x) => [apply(c, LGAMMA, type, x), c.apply(GAMMA_SIGN, type, 'int', [x])]),
  sin: lanewise(SIN),
  cos: lanewise(COS),
  tan: lanewise(floatFunction('tan', Math.tan)),
  sincos: withSecondResult((c, type, x) => [apply(c, SIN, type, x), apply(c, COS, type, x)]),
  sinpi: lanewise(floatFunction('sinpi', special.sinpi)),
  cospi: lanewise(floatFunction('cospi', special.cospi)),
  tanpi: lanewise(floatFunction('tanpi', (x) => special.sinpi(x) / special.cospi(x))),
  asin: lanewise(floatFunction('asin', Math.asin)),
  acos: lanewise(floatFunction('acos', Math.acos)),
  atan: lanewise(floatFunction('atan', Math.atan)),
  atan2: lanewise(floatFunction('atan2', Math.atan2)),
  asinpi: lanewise(floatFunction('asinpi', (x) => Math.asin(x) / Math.PI)),
  acospi: lanewise(floatFunction('acospi', (x) => Math.acos(x) / Math.PI)),
  atanpi: lanewise(floatFunction('atanpi', (x) => Math.atan(x) / Math.PI)),
  atan2pi: lanewise(floatFunction('atan2pi', (y, x) => Math.atan2(y, x) / Math.PI)),
  sinh: lanewise(floatFunction('sinh', Math.sinh)),
  cosh: lanewise(floatFunction('cosh', Math.cosh)),
  tanh: lanewise(floatFunction('tanh', Math.tanh)),
  asinh: lanewise(floatFunction('asinh', Math.asinh)),
  acosh: lanewise(floatFunction('acosh', Math.acosh)),
  atanh: lanewise(floatFunction('atanh', Math.atanh)),
  recip: eachLane(reciprocal),
  divide: eachLane((c, _, x, y) => c.binary('/', x, y)),
} satisfies Record<string, BuiltinEffect>;
