/** Bit tricks, casts with a rounding, and single rounded operations. */
import { isBigInt, isFloat, type NumberType } from '../../../base/scalar';
import type { ArithmeticOperator, BuiltinEffect, Composer, Rounding } from '../../../ir/builtins/builtin';
import { composed, constant, eachLane } from '../../../ir/builtins/compose';
import { converting } from '../../../ir/builtins/conversions';
import { INTEGER } from '../../../ir/builtins/integer';
import { MATHS } from '../../../ir/builtins/maths';
import { type Builtin, family } from '../../c/builtin';
import { lanesOf } from './maths';

function on(type: NumberType, signature: string, summary: string, meaning: BuiltinEffect): Builtin {
  return family([type], [1])(signature.replace(/\bT\b/g, type), summary, meaning);
}

/** Swaps neighbouring bits, then pairs of them, and so on up to the halves. */
function reversed<V>(c: Composer<V>, type: NumberType, x: V): V {
  const all = isBigInt(type) ? 2n ** 64n - 1n : 2n ** 32n - 1n;
  return [1, 2, 4, 8, 16, ...(isBigInt(type) ? [32] : [])].reduce((bits, by) => {
    const [low, count] = [constant(c, type, all / (2n ** BigInt(by) + 1n)), c.constant('uint', by)];
    return c.binary(
      '|',
      c.binary('&', c.binary('>>', bits, count), low),
      c.binary('<<', c.binary('&', bits, low), count),
    );
  }, x);
}

const counting = (effect: BuiltinEffect): BuiltinEffect =>
  eachLane((c, type, x) => c.convert(lanesOf(c, effect, type, x), 'int'));

const FIRST_SET = eachLane((c, type, x) => {
  const place = c.binary('+', c.convert(lanesOf(c, INTEGER.ctz, type, x), 'int'), c.constant('int', 1));
  return c.choose(c.convert(x, 'bool'), place, c.constant('int', 0));
});

const BITS = (['uint', 'ulong'] as const).flatMap((type) => {
  const size = isBigInt(type) ? 'll' : '';
  return [
    on(type, `int __popc${size}(T x)`, 'How many bits are set.', counting(INTEGER.popcount)),
    on(type, `int __clz${size}(T x)`, 'How many zero bits stand above the highest one.', counting(INTEGER.clz)),
    on(
      type,
      `int __ffs${size}(T x)`,
      'The place of the lowest set bit, counted from 1; 0 if there is none.',
      FIRST_SET,
    ),
    on(type, `T __brev${size}(T x)`, 'The bits in reverse order.', eachLane(reversed)),
  ];
});

/** An `int` keeps the sign that those bits give it. */
function lowest24<V>(c: Composer<V>, x: V): V {
  const rest = c.constant('uint', 8);
  return c.binary('>>', c.binary('<<', x, rest), rest);
}

const PRODUCTS = (['int', 'uint'] as const).flatMap((type) => {
  const [sign, wide] = type === 'uint' ? (['u', 'ulong'] as const) : (['', 'long'] as const);
  return [
    on(
      type,
      `T __${sign}mul24(T x, T y)`,
      'The product of the lowest 24 bits of each.',
      eachLane((c, _, x, y) => c.binary('*', lowest24(c, x), lowest24(c, y))),
    ),
    on(type, `T __${sign}mulhi(T x, T y)`, 'The upper half of the full product.', INTEGER.mulHi),
    on(wide, `T __${sign}mul64hi(T x, T y)`, 'The upper half of the full product.', INTEGER.mulHi),
    on(
      type,
      `uint __${sign}sad(T x, T y, uint z)`,
      'The distance between `x` and `y`, plus `z`.',
      eachLane((c, _, x, y, z) => c.binary('+', lanesOf(c, INTEGER.absDiff, type, x, y), z)),
    ),
  ];
});

/** As the names of casts spell them. */
export const CAST_INTEGERS = { int: 'int', uint: 'uint', ll: 'long', ull: 'ulong' } as const;
const CAST_TYPES = Object.entries({ ...CAST_INTEGERS, float: 'float', double: 'double' } as const);
export const ROUNDINGS: readonly (readonly [suffix: string, Rounding, string])[] = [
  ['rn', 'rte', 'to the nearest'],
  ['rz', 'rtz', 'toward zero'],
  ['ru', 'rtp', 'up'],
  ['rd', 'rtn', 'down'],
];

const CASTS = CAST_TYPES.flatMap(([fromWord, from]) =>
  CAST_TYPES.filter(([, to]) => isFloat(from) !== isFloat(to) || (from === 'double' && to === 'float')).flatMap(
    ([toWord, to]) =>
      ROUNDINGS.map(([suffix, rounding, how]) =>
        on(
          from,
          `${to} __${fromWord}2${toWord}_${suffix}(T x)`,
          `Converts, rounding ${how}.`,
          composed(converting(to, 1, rounding, false).compose),
        ),
      ),
  ),
);

const SAME_BITS = (
  [
    ['float', 'int', 'int'],
    ['float', 'uint', 'uint'],
    ['double', 'long', 'longlong'],
  ] as const
).flatMap(([float, integer, word]) => {
  const reading = (from: NumberType, to: NumberType, name: string): Builtin =>
    on(
      from,
      `${to} ${name}(T x)`,
      'The same bits, read as another type.',
      eachLane((c, _, x) => c.bitcast(x, to)),
    );
  return [reading(float, integer, `__${float}_as_${word}`), reading(integer, float, `__${word}_as_${float}`)];
});

const WORDS_OF_DOUBLES = [
  ...Object.entries({ lo: 0, hi: 32 }).map(([word, by]) =>
    on(
      'double',
      `int __double2${word}int(T x)`,
      'One half of the bits.',
      eachLane((c, _, x) => c.convert(c.binary('>>', c.bitcast(x, 'ulong'), c.constant('uint', by)), 'int')),
    ),
  ),
  on(
    'uint',
    'double __hiloint2double(T high, T low)',
    'The `double` with these bits.',
    eachLane((c, _, high, low) =>
      c.bitcast(
        c.binary('|', c.binary('<<', c.convert(high, 'ulong'), c.constant('uint', 32)), c.convert(low, 'ulong')),
        'double',
      ),
    ),
  ),
];

export const OPERATORS: Readonly<Record<string, ArithmeticOperator>> = { add: '+', sub: '-', mul: '*', div: '/' };

const ROUNDED = (['float', 'double'] as const).flatMap((type) => [
  ...Object.entries(OPERATORS).map(([word, operator]) =>
    on(
      type,
      `T __${type[0]}${word}_rn(T x, T y)`,
      `\`x ${operator} y\`, rounded to the nearest.`,
      eachLane((c, _, x, y) => c.binary(operator, x, y)),
    ),
  ),
  on(type, `T __${type[0]}rcp_rn(T x)`, '`1 / x`.', MATHS.recip),
  on(type, `T __${type[0]}sqrt_rn(T x)`, 'The square root.', MATHS.sqrt),
  on(type, `T __fma${type === 'float' ? 'f' : ''}_rn(T x, T y, T z)`, '`x * y + z`, rounded once.', MATHS.fma),
]);

export const INTRINSIC_ROWS: readonly Builtin[] = [
  ...BITS,
  ...PRODUCTS,
  ...CASTS,
  ...SAME_BITS,
  ...WORDS_OF_DOUBLES,
  ...ROUNDED,
  on('float', 'T __frsqrt_rn(T x)', '1 over the square root.', MATHS.rsqrt),
];
