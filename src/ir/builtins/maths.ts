/** OpenCL's maths functions. Each is a JavaScript function on doubles here, and a WGSL function in `shaders/`. */
import { FLOAT_TYPES, type NumberType, SIZE_OF } from '../../base/scalar';
import type { Builtin, BuiltinEffect, Composer, LaneFunction } from './builtin';
import { FMAX, FMIN } from './common';
import { reinterpretation } from './operators';
import {
  apply,
  composed,
  constant,
  eachLane,
  family,
  floatFunction,
  integerOfSize,
  type LaneComposition,
  lanewise,
  renamed,
} from './rows';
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

const row = family(FLOAT_TYPES);

/** A function that the GPU has for floats alone, unless `double` says otherwise. */
function maths(signature: string, summary: string, compute: (x: number, y: number) => number, double = false): Builtin {
  const name = signature.slice(2, signature.indexOf('('));
  return row(signature, summary, lanewise(floatFunction(name, compute, { double })));
}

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

const ROUNDING: readonly Builtin[] = [
  row('T floor(T x)', 'Rounds down.', lanewise(FLOOR)),
  row('T ceil(T x)', 'Rounds up.', lanewise(CEIL)),
  row('T trunc(T x)', 'Rounds toward zero.', lanewise(TRUNC)),
  row('T rint(T x)', 'The nearest whole number; halves go to the even one.', lanewise(RINT)),
  maths(
    'T round(T x)',
    'The nearest whole number; halves go away from zero.',
    (x) => special.copysign(Math.round(Math.abs(x)), x),
    true,
  ),
  maths('T fmod(T x, T y)', 'What is left of `x` after dividing by `y`, with the sign of `x`.', (x, y) => x % y),
  row('T remainder(T x, T y)', '`x` minus the nearest multiple of `y`.', lanewise(REMAINDER)),
  row(
    'T remquo(T x, T y, N *quotient)',
    'Like `remainder`, and stores the quotient’s sign and last seven bits.',
    withSecondResult((c, type, x, y) => [apply(c, REMAINDER, type, x, y), c.apply(QUOTIENT, type, 'int', [x, y])]),
  ),
  row(
    'T modf(T x, T *whole)',
    'The fraction of `x`, with its sign; stores `trunc(x)`.',
    withSecondResult((c, type, x) => {
      const whole = apply(c, TRUNC, type, x);
      return [fractionOf(c, type, x, whole), whole];
    }),
  ),
  row(
    'T fract(T x, T *whole)',
    '`x - floor(x)`, always below 1; stores `floor(x)`.',
    withSecondResult((c, type, x) => {
      const whole = apply(c, FLOOR, type, x);
      const fraction = fractionOf(c, type, x, whole);
      const belowOne = constant(c, type, 1 - 2 ** (type === 'float' ? -24 : -53));
      // A driver would turn a test with `>` into a `min`, which drops a NaN.
      return [c.choose(c.binary('==', fraction, constant(c, type, 1)), belowOne, fraction), whole];
    }),
  ),
];

const ARITHMETIC: readonly Builtin[] = [
  row('T fabs(T x)', '`x` without its sign.', lanewise(FABS)),
  row('T copysign(T x, T y)', '`x` with the sign of `y`.', lanewise(COPYSIGN)),
  row(['T fmin(T x, T y)', 'T fmin(T x, S y)'], 'The smaller value. A NaN is ignored.', lanewise(FMIN)),
  row(['T fmax(T x, T y)', 'T fmax(T x, S y)'], 'The larger value. A NaN is ignored.', lanewise(FMAX)),
  row('T minmag(T x, T y)', 'The value nearer to zero.', byMagnitude('<', FMIN)),
  row('T maxmag(T x, T y)', 'The value further from zero.', byMagnitude('>', FMAX)),
  row(
    'T fdim(T x, T y)',
    '`x - y` if that is positive, otherwise 0.',
    eachLane((c, type, x, y) => c.choose(c.binary('<=', x, y), constant(c, type, 0), c.binary('-', x, y))),
  ),
  row('T fma(T x, T y, T z)', '`x * y + z`, rounded once. A GPU may round a `float` twice.', lanewise(FMA)),
  row(
    'T mad(T x, T y, T z)',
    '`x * y + z`, rounded as the device likes.',
    eachLane((c, _, x, y, z) => c.binary('+', c.binary('*', x, y), z)),
  ),
  row('T nextafter(T x, T toward)', 'The neighbour of `x` on the side of `toward`.', lanewise(NEXTAFTER)),
  row(['T ldexp(T x, N n)', 'T ldexp(T x, int n)'], '`x` times 2 to the power `n`.', lanewise(LDEXP)),
  row(
    'T frexp(T x, N *exponent)',
    'Splits `x` into a part from 0.5 up to 1 and a stored power of two.',
    withSecondResult((c, type, x) => {
      const exponent = c.apply(FREXP_EXPONENT, type, 'int', [x]);
      return [apply(c, LDEXP, type, x, c.binary('-', c.constant('int', 0), exponent)), exponent];
    }),
  ),
  maths('T logb(T x)', 'The binary exponent of `x`.', special.logb),
  row(
    'N ilogb(T x)',
    'The binary exponent of `x`, as an integer.',
    eachLane((c, type, x) => {
      const exponent = c.convert(apply(c, floatFunction('logb', special.logb), type, x), 'int');
      return c.choose(c.binary('!=', x, x), c.constant('int', 2 ** 31 - 1), exponent);
    }),
  ),
  row(
    'T nan(U code)',
    'A quiet NaN.',
    eachLane((c, type) => c.constant(type, Number.NaN)),
  ),
];

const reciprocal: LaneComposition = (c, type, x) => c.binary('/', constant(c, type, 1), x);

const POWERS: readonly Builtin[] = [
  row('T sqrt(T x)', 'The square root.', lanewise(SQRT)),
  row(
    'T rsqrt(T x)',
    '1 over the square root.',
    eachLane((c, type, x) => reciprocal(c, type, apply(c, SQRT, type, x))),
  ),
  maths('T cbrt(T x)', 'The cube root.', Math.cbrt),
  maths('T hypot(T x, T y)', '`sqrt(x * x + y * y)`, without overflow on the way.', (x, y) => Math.hypot(x, y)),
  maths('T pow(T x, T y)', '`x` to the power `y`.', special.pow),
  maths('T pown(T x, N n)', '`x` to a whole power.', special.pow),
  maths('T powr(T x, T y)', '`x` to the power `y`, for an `x` that is not negative.', special.powr),
  maths('T rootn(T x, N n)', 'The `n`th root.', special.rootn),
  maths('T exp(T x)', 'e to the power `x`.', Math.exp),
  maths('T exp2(T x)', '2 to the power `x`.', (x) => 2 ** x),
  maths('T exp10(T x)', '10 to the power `x`.', (x) => 10 ** x),
  maths('T expm1(T x)', '`exp(x) - 1`, accurate near zero.', Math.expm1),
  maths('T log(T x)', 'The natural logarithm.', Math.log),
  maths('T log2(T x)', 'The logarithm to base 2.', Math.log2),
  maths('T log10(T x)', 'The logarithm to base 10.', Math.log10),
  maths('T log1p(T x)', '`log(1 + x)`, accurate near zero.', Math.log1p),
  maths('T erf(T x)', 'The error function.', special.erf),
  maths('T erfc(T x)', '`1 - erf(x)`, accurate for a large `x`.', special.erfc),
  maths('T tgamma(T x)', 'The gamma function: `tgamma(n + 1)` is n factorial.', special.tgamma),
  row('T lgamma(T x)', 'The logarithm of the gamma function’s size.', lanewise(LGAMMA)),
  row(
    'T lgamma_r(T x, N *sign)',
    'Like `lgamma`, and stores the gamma function’s sign.',
    withSecondResult((c, type, x) => [apply(c, LGAMMA, type, x), c.apply(GAMMA_SIGN, type, 'int', [x])]),
  ),
];

const TRIGONOMETRY: readonly Builtin[] = [
  row('T sin(T x)', 'The sine.', lanewise(SIN)),
  row('T cos(T x)', 'The cosine.', lanewise(COS)),
  maths('T tan(T x)', 'The tangent.', Math.tan),
  row(
    'T sincos(T x, T *cosine)',
    'The sine; stores the cosine.',
    withSecondResult((c, type, x) => [apply(c, SIN, type, x), apply(c, COS, type, x)]),
  ),
  maths('T sinpi(T x)', 'The sine of π times `x`.', special.sinpi),
  maths('T cospi(T x)', 'The cosine of π times `x`.', special.cospi),
  maths('T tanpi(T x)', 'The tangent of π times `x`.', (x) => special.sinpi(x) / special.cospi(x)),
  maths('T asin(T x)', 'The arcsine.', Math.asin),
  maths('T acos(T x)', 'The arccosine.', Math.acos),
  maths('T atan(T x)', 'The arctangent.', Math.atan),
  maths('T atan2(T y, T x)', 'The angle of the point (`x`, `y`), from -π to π.', Math.atan2),
  maths('T asinpi(T x)', '`asin(x)` over π.', (x) => Math.asin(x) / Math.PI),
  maths('T acospi(T x)', '`acos(x)` over π.', (x) => Math.acos(x) / Math.PI),
  maths('T atanpi(T x)', '`atan(x)` over π.', (x) => Math.atan(x) / Math.PI),
  maths('T atan2pi(T y, T x)', '`atan2(y, x)` over π.', (y, x) => Math.atan2(y, x) / Math.PI),
  maths('T sinh(T x)', 'The hyperbolic sine.', Math.sinh),
  maths('T cosh(T x)', 'The hyperbolic cosine.', Math.cosh),
  maths('T tanh(T x)', 'The hyperbolic tangent.', Math.tanh),
  maths('T asinh(T x)', 'The inverse of `sinh`.', Math.asinh),
  maths('T acosh(T x)', 'The inverse of `cosh`.', Math.acosh),
  maths('T atanh(T x)', 'The inverse of `tanh`.', Math.atanh),
];

/** OpenCL lets these forms be less accurate. Here they are as accurate as the plain ones. */
const HASTY: readonly Builtin[] = [
  ...[...POWERS, ...TRIGONOMETRY].filter(({ name }) => /^(sin|cos|tan|r?sqrt|powr|(exp|log)(2|10)?)$/.test(name)),
  row('T recip(T x)', '`1 / x`.', eachLane(reciprocal)),
  row(
    'T divide(T x, T y)',
    '`x / y`.',
    eachLane((c, _, x, y) => c.binary('/', x, y)),
  ),
].flatMap((plain) =>
  ['native_', 'half_'].map((prefix) => ({
    ...renamed(plain, prefix + plain.name),
    summary: `${plain.summary} A device may trade accuracy for speed.`,
  })),
);

export const MATHS: readonly Builtin[] = [...ROUNDING, ...ARITHMETIC, ...POWERS, ...TRIGONOMETRY, ...HASTY];
