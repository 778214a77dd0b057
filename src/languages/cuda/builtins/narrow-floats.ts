/** The functions of `half`, `bfloat16` and their pairs. Each works on `float`s, and the front end rounds its result. */
import type { NarrowFloat } from '../../../base/narrow-float';
import type { BuiltinEffect, ComparisonOperator } from '../../../ir/builtins/builtin';
import { acrossLanes, composed, eachLane } from '../../../ir/builtins/compose';
import { converting } from '../../../ir/builtins/conversions';
import { MATHS } from '../../../ir/builtins/maths';
import { NARROW } from '../../../ir/builtins/narrow-floats';
import { RELATIONAL } from '../../../ir/builtins/relational';
import { type Builtin, family } from '../../c/builtin';
import { NARROW_TYPES } from '../vector-types';
import { CAST_INTEGERS, OPERATORS, ROUNDINGS } from './intrinsics';
import { lanesOf } from './maths';

const row = family(['float'], [1]);

/** `H` stands for either type, and `H2` for its pair. */
function forBoth(signature: string, summary: string, meaning: BuiltinEffect): Builtin {
  return row(
    NARROW_TYPES.map(({ names: [name] }) => signature.replace(/\bH(?=2?\b)/g, name)),
    summary,
    meaning,
  );
}

function withPairs(name: string, pairName: string, count: number, summary: string, effect: BuiltinEffect): Builtin[] {
  const parameters = (type: string): string =>
    ['x', 'y', 'z']
      .slice(0, count)
      .map((each) => `${type} ${each}`)
      .join(', ');
  const meaning = composed(acrossLanes((c, type, ...args) => lanesOf(c, effect, type, ...args)));
  return [
    forBoth(`H ${name}(${parameters('H')})`, summary, meaning),
    forBoth(`H2 ${pairName}(${parameters('H2')})`, `${summary} It works on both of a pair.`, meaning),
  ];
}

/** Takes the lanes of all the arguments, by their places. */
function picking(...places: number[]): BuiltinEffect {
  return composed((_, args) => places.map((place) => args.flat()[place]));
}

const COMPARISONS: Readonly<Record<string, ComparisonOperator>> = {
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
};
const FUNCTIONS = [
  'sqrt',
  'rsqrt',
  'exp',
  'exp2',
  'exp10',
  'log',
  'log2',
  'log10',
  'sin',
  'cos',
  'tanh',
  'floor',
  'ceil',
  'trunc',
  'rint',
] as const;

const ARITHMETIC: readonly Builtin[] = [
  ...Object.entries(OPERATORS).flatMap(([word, operator]) =>
    withPairs(
      `__h${word}`,
      word === 'div' ? '__h2div' : `__h${word}2`,
      2,
      `\`x ${operator} y\`, rounded to 16 bits.`,
      eachLane((c, _, x, y) => c.binary(operator, x, y)),
    ),
  ),
  ...withPairs('__hfma', '__hfma2', 3, '`x * y + z`, rounded to 16 bits.', MATHS.fma),
  ...withPairs(
    '__hneg',
    '__hneg2',
    1,
    '`-x`.',
    eachLane((c, type, x) => c.binary('*', c.constant(type, -1), x)),
  ),
  ...withPairs('__habs', '__habs2', 1, '`x` without its sign.', MATHS.fabs),
  ...withPairs('__hmin', '__hmin2', 2, 'The smaller value. A NaN is ignored.', MATHS.fmin),
  ...withPairs('__hmax', '__hmax2', 2, 'The larger value. A NaN is ignored.', MATHS.fmax),
  ...withPairs('hrcp', 'h2rcp', 1, '`1 / x`.', MATHS.recip),
  ...FUNCTIONS.flatMap((name) =>
    withPairs(`h${name}`, `h2${name}`, 1, `\`${name}\`, rounded to 16 bits.`, MATHS[name]),
  ),
  ...Object.entries(COMPARISONS).map(([word, operator]) =>
    forBoth(
      `bool __h${word}(H x, H y)`,
      `\`x ${operator} y\`.`,
      eachLane((c, _, x, y) => c.binary(operator, x, y)),
    ),
  ),
  forBoth('int __hisnan(H x)', 'Whether `x` is NaN.', RELATIONAL.isnan),
  forBoth('float __low2float(H2 pair)', 'The first of a pair.', picking(0)),
  forBoth('float __high2float(H2 pair)', 'The second of a pair.', picking(1)),
  forBoth('H2 __lowhigh2highlow(H2 pair)', 'The pair, swapped.', picking(1, 0)),
];

function conversionsOf(word: NarrowFloat, type: string): Builtin[] {
  const nearest = `The nearest \`${word}\`.`;
  const { bits, widen } = NARROW[word];
  const integers = Object.entries({ ...CAST_INTEGERS, short: 'short', ushort: 'ushort' } as const);
  return [
    ...['', '_rn'].map((suffix) => row(`${type} __float2${word}${suffix}(float x)`, nearest, picking(0))),
    row(`${type} __double2${word}(float x)`, nearest, picking(0)),
    row(`float __${word}2float(${type} x)`, 'The same value, as a `float`.', picking(0)),
    row(`float2 __${word}22float2(${type}2 pair)`, 'The same values, as `float`s.', picking(0, 1)),
    row(`${type}2 __float22${word}2_rn(float2 pair)`, nearest, picking(0, 1)),
    row(`${type}2 __floats2${word}2_rn(float x, float y)`, nearest, picking(0, 1)),
    row(`${type}2 __float2${word}2_rn(float x)`, `The nearest \`${word}\`, twice.`, picking(0, 0)),
    row(`${type}2 __${word}2${word}2(${type} x)`, 'The value twice.', picking(0, 0)),
    ...[`__halves2${word}2`, `make_${word}2`].map((name) =>
      row(`${type}2 ${name}(${type} x, ${type} y)`, 'Makes a pair.', picking(0, 1)),
    ),
    row(`${type} __low2${word}(${type}2 pair)`, 'The first of a pair.', picking(0)),
    row(`${type} __high2${word}(${type}2 pair)`, 'The second of a pair.', picking(1)),
    ...integers.flatMap(([name, integer]) => [
      row(
        `${type} __${name}2${word}_rn(${integer} x)`,
        nearest,
        eachLane((c, _, x) => c.convert(x, 'float')),
      ),
      ...ROUNDINGS.map(([suffix, rounding, how]) =>
        row(
          `${integer} __${word}2${name}_${suffix}(${type} x)`,
          `Converts, rounding ${how}.`,
          composed(converting(integer, 1, rounding, false).compose),
        ),
      ),
    ]),
    ...(['short', 'ushort'] as const).flatMap((integer) => [
      row(
        `${integer} __${word}_as_${integer}(${type} x)`,
        'Its bits.',
        eachLane((c, _, x) => c.convert(c.apply(bits, 'float', 'ushort', [x]), integer)),
      ),
      row(
        `${type} __${integer}_as_${word}(ushort bits)`,
        'The value with these bits.',
        eachLane((c, _, x) => c.apply(widen, 'ushort', 'float', [x])),
      ),
    ]),
  ];
}

export const NARROW_ROWS: readonly Builtin[] = [
  ...ARITHMETIC,
  ...NARROW_TYPES.flatMap(({ narrow, names }) => conversionsOf(narrow, names[0])),
];
