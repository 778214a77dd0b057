/** The maths functions, from which each dialect takes those that it has. */
import { FLOAT_TYPES } from '../../base/scalar';
import { MATHS } from '../../ir/builtins/maths';
import { type Builtin, family } from './builtin';

const row = family(FLOAT_TYPES);

const ROUNDING: readonly Builtin[] = [
  row('T floor(T x)', 'Rounds down.', MATHS.floor),
  row('T ceil(T x)', 'Rounds up.', MATHS.ceil),
  row('T trunc(T x)', 'Rounds toward zero.', MATHS.trunc),
  row('T rint(T x)', 'The nearest whole number; halves go to the even one.', MATHS.rint),
  row('T round(T x)', 'The nearest whole number; halves go away from zero.', MATHS.round),
  row('T fmod(T x, T y)', 'What is left of `x` after dividing by `y`, with the sign of `x`.', MATHS.fmod),
  row('T remainder(T x, T y)', '`x` minus the nearest multiple of `y`.', MATHS.remainder),
  row(
    'T remquo(T x, T y, N *quotient)',
    'Like `remainder`, and stores the quotient’s sign and last seven bits.',
    MATHS.remquo,
  ),
  row('T modf(T x, T *whole)', 'The fraction of `x`, with its sign; stores `trunc(x)`.', MATHS.modf),
  row('T fract(T x, T *whole)', '`x - floor(x)`, always below 1; stores `floor(x)`.', MATHS.fract),
];

const ARITHMETIC: readonly Builtin[] = [
  row('T fabs(T x)', '`x` without its sign.', MATHS.fabs),
  row('T copysign(T x, T y)', '`x` with the sign of `y`.', MATHS.copysign),
  row(['T fmin(T x, T y)', 'T fmin(T x, S y)'], 'The smaller value. A NaN is ignored.', MATHS.fmin),
  row(['T fmax(T x, T y)', 'T fmax(T x, S y)'], 'The larger value. A NaN is ignored.', MATHS.fmax),
  row('T minmag(T x, T y)', 'The value nearer to zero.', MATHS.minmag),
  row('T maxmag(T x, T y)', 'The value further from zero.', MATHS.maxmag),
  row('T fdim(T x, T y)', '`x - y` if that is positive, otherwise 0.', MATHS.fdim),
  row('T fma(T x, T y, T z)', '`x * y + z`, rounded once. A GPU may round a `float` twice.', MATHS.fma),
  row('T mad(T x, T y, T z)', '`x * y + z`, rounded as the device likes.', MATHS.mad),
  row('T nextafter(T x, T toward)', 'The neighbour of `x` on the side of `toward`.', MATHS.nextafter),
  row(['T ldexp(T x, N n)', 'T ldexp(T x, int n)'], '`x` times 2 to the power `n`.', MATHS.ldexp),
  row('T frexp(T x, N *exponent)', 'Splits `x` into a part from 0.5 up to 1 and a stored power of two.', MATHS.frexp),
  row('T logb(T x)', 'The binary exponent of `x`.', MATHS.logb),
  row('N ilogb(T x)', 'The binary exponent of `x`, as an integer.', MATHS.ilogb),
  row('T nan(U code)', 'A quiet NaN.', MATHS.nan),
];

const POWERS: readonly Builtin[] = [
  row('T sqrt(T x)', 'The square root.', MATHS.sqrt),
  row('T rsqrt(T x)', '1 over the square root.', MATHS.rsqrt),
  row('T cbrt(T x)', 'The cube root.', MATHS.cbrt),
  row('T hypot(T x, T y)', '`sqrt(x * x + y * y)`, without overflow on the way.', MATHS.hypot),
  row('T pow(T x, T y)', '`x` to the power `y`.', MATHS.pow),
  row('T pown(T x, N n)', '`x` to a whole power.', MATHS.pown),
  row('T powr(T x, T y)', '`x` to the power `y`, for an `x` that is not negative.', MATHS.powr),
  row('T rootn(T x, N n)', 'The `n`th root.', MATHS.rootn),
  row('T exp(T x)', 'e to the power `x`.', MATHS.exp),
  row('T exp2(T x)', '2 to the power `x`.', MATHS.exp2),
  row('T exp10(T x)', '10 to the power `x`.', MATHS.exp10),
  row('T expm1(T x)', '`exp(x) - 1`, accurate near zero.', MATHS.expm1),
  row('T log(T x)', 'The natural logarithm.', MATHS.log),
  row('T log2(T x)', 'The logarithm to base 2.', MATHS.log2),
  row('T log10(T x)', 'The logarithm to base 10.', MATHS.log10),
  row('T log1p(T x)', '`log(1 + x)`, accurate near zero.', MATHS.log1p),
  row('T erf(T x)', 'The error function.', MATHS.erf),
  row('T erfc(T x)', '`1 - erf(x)`, accurate for a large `x`.', MATHS.erfc),
  row('T tgamma(T x)', 'The gamma function: `tgamma(n + 1)` is n factorial.', MATHS.tgamma),
  row('T lgamma(T x)', 'The logarithm of the gamma function’s size.', MATHS.lgamma),
];

const TRIGONOMETRY: readonly Builtin[] = [
  row('T sin(T x)', 'The sine.', MATHS.sin),
  row('T cos(T x)', 'The cosine.', MATHS.cos),
  row('T tan(T x)', 'The tangent.', MATHS.tan),
  row('T sincos(T x, T *cosine)', 'The sine; stores the cosine.', MATHS.sincos),
  row('T sinpi(T x)', 'The sine of π times `x`.', MATHS.sinpi),
  row('T cospi(T x)', 'The cosine of π times `x`.', MATHS.cospi),
  row('T tanpi(T x)', 'The tangent of π times `x`.', MATHS.tanpi),
  row('T asin(T x)', 'The arcsine.', MATHS.asin),
  row('T acos(T x)', 'The arccosine.', MATHS.acos),
  row('T atan(T x)', 'The arctangent.', MATHS.atan),
  row('T atan2(T y, T x)', 'The angle of the point (`x`, `y`), from -π to π.', MATHS.atan2),
  row('T asinpi(T x)', '`asin(x)` over π.', MATHS.asinpi),
  row('T acospi(T x)', '`acos(x)` over π.', MATHS.acospi),
  row('T atanpi(T x)', '`atan(x)` over π.', MATHS.atanpi),
  row('T atan2pi(T y, T x)', '`atan2(y, x)` over π.', MATHS.atan2pi),
  row('T sinh(T x)', 'The hyperbolic sine.', MATHS.sinh),
  row('T cosh(T x)', 'The hyperbolic cosine.', MATHS.cosh),
  row('T tanh(T x)', 'The hyperbolic tangent.', MATHS.tanh),
  row('T asinh(T x)', 'The inverse of `sinh`.', MATHS.asinh),
  row('T acosh(T x)', 'The inverse of `cosh`.', MATHS.acosh),
  row('T atanh(T x)', 'The inverse of `tanh`.', MATHS.atanh),
];

export const PLAIN_MATHS: readonly Builtin[] = [...ROUNDING, ...ARITHMETIC, ...POWERS, ...TRIGONOMETRY];
