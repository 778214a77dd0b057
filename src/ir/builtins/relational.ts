/** OpenCL's relational functions. */
import { FLOAT_TYPES, isFloat, NUMBER_TYPES, type NumberType, SIZE_OF } from '../../base/scalar';
import type { Builtin, BuiltinEffect, ComparisonOperator, Composer } from './builtin';
import { FABS } from './maths';
import {
  acrossLanes,
  apply,
  composed,
  constant,
  eachLane,
  family,
  floatFunction,
  integerOfSize,
  type LaneComposition,
  promoted,
} from './rows';

/** `holds` gives a `bool`. True is 1 for a scalar and all ones in a vector's lane. */
function test(holds: LaneComposition): BuiltinEffect {
  return composed((c, args, type) => {
    const truths = acrossLanes(holds)(c, args, type);
    if (truths.length === 1) return [c.convert(truths[0], 'int')];
    const lane = integerOfSize(SIZE_OF[type], true);
    return truths.map((truth) => c.choose(truth, constant(c, lane, -1), constant(c, lane, 0)));
  });
}

function comparing(operator: ComparisonOperator): BuiltinEffect {
  return test((c, _, x, y) => c.binary(operator, x, y));
}

/** The bits of `x`, as a signed integer of at least 32 bits. */
function bitsOf<V>(c: Composer<V>, type: NumberType, x: V): V {
  const bits = integerOfSize(SIZE_OF[type], true);
  return isFloat(type) ? c.bitcast(x, bits) : c.convert(c.convert(x, bits), promoted(bits));
}

function topBit<V>(c: Composer<V>, type: NumberType, x: V): V {
  return c.binary('<', bitsOf(c, type, x), constant(c, SIZE_OF[type] === 8 ? 'long' : 'int', 0));
}

function classifier(name: string, holds: (x: number) => boolean): LaneComposition {
  const laneFunction = floatFunction(name, (x) => (holds(x) ? 1 : 0), { double: true });
  return (c, type, x) => c.apply(laneFunction, type, 'bool', [x]);
}

const isNotANumber = classifier('isnan', Number.isNaN);
const isInfinite = classifier('isinf', (x) => Math.abs(x) === Infinity);
const isFiniteNumber = classifier('isfinite', Number.isFinite);

function both<V>(c: Composer<V>, first: V, second: V): V {
  return c.choose(first, second, c.constant('bool', 0));
}

function either<V>(c: Composer<V>, first: V, second: V): V {
  return c.choose(first, c.constant('bool', 1), second);
}

function acrossTopBits(operator: '&' | '|'): BuiltinEffect {
  return composed((c, [lanes], type) => {
    const joined = lanes.map((x) => bitsOf(c, type, x)).reduce((a, b) => c.binary(operator, a, b));
    return [c.convert(topBit(c, promoted(type), joined), 'int')];
  });
}

const row = family(FLOAT_TYPES);
const signedRow = family(['char', 'short', 'int', 'long']);
const anyNumber = family(NUMBER_TYPES);

export const RELATIONAL: readonly Builtin[] = [
  row('B isequal(T x, T y)', '`x == y`.', comparing('==')),
  row('B isnotequal(T x, T y)', '`x != y`.', comparing('!=')),
  row('B isgreater(T x, T y)', '`x > y`.', comparing('>')),
  row('B isgreaterequal(T x, T y)', '`x >= y`.', comparing('>=')),
  row('B isless(T x, T y)', '`x < y`.', comparing('<')),
  row('B islessequal(T x, T y)', '`x <= y`.', comparing('<=')),
  row(
    'B islessgreater(T x, T y)',
    '`x < y || x > y`.',
    test((c, _, x, y) => either(c, c.binary('<', x, y), c.binary('>', x, y))),
  ),
  row('B isnan(T x)', 'Whether `x` is NaN.', test(isNotANumber)),
  row('B isinf(T x)', 'Whether `x` is infinite, of either sign.', test(isInfinite)),
  row('B isfinite(T x)', 'Whether `x` is neither infinite nor NaN.', test(isFiniteNumber)),
  row(
    'B isnormal(T x)',
    'Whether `x` is finite, and neither zero nor subnormal.',
    test((c, type, x) => {
      const smallest = c.constant(type, 2 ** (type === 'float' ? -126 : -1022));
      return both(c, isFiniteNumber(c, type, x), c.binary('>=', apply(c, FABS, type, x), smallest));
    }),
  ),
  row(
    'B isordered(T x, T y)',
    'Whether neither value is NaN.',
    test((c, _, x, y) => both(c, c.binary('==', x, x), c.binary('==', y, y))),
  ),
  row(
    'B isunordered(T x, T y)',
    'Whether either value is NaN.',
    test((c, type, x, y) => either(c, isNotANumber(c, type, x), isNotANumber(c, type, y))),
  ),
  row('B signbit(T x)', 'Whether the sign bit is set, as it is for -0.', test(topBit)),
  signedRow('int any(T x)', 'Whether the top bit of any lane is set. A scalar 1 does not count.', acrossTopBits('|')),
  signedRow('int all(T x)', 'Whether the top bit of every lane is set. A scalar 1 does not count.', acrossTopBits('&')),
  anyNumber(
    ['T select(T no, T yes, I condition)', 'T select(T no, T yes, U condition)'],
    '`condition ? yes : no`. In a vector, the top bit of each lane decides.',
    composed((c, [no, yes, conditions], type) =>
      conditions.map((condition, lane) => {
        const mask = integerOfSize(SIZE_OF[type], true);
        const holds = conditions.length === 1 ? c.convert(condition, 'bool') : topBit(c, mask, condition);
        return c.choose(holds, yes[lane], no[lane]);
      }),
    ),
  ),
  anyNumber(
    'T bitselect(T no, T yes, T mask)',
    'Each bit from `yes` where `mask` has a one, and otherwise from `no`.',
    eachLane((c, type, ...args) => {
      const [no, yes, mask] = args.map((arg) => bitsOf(c, type, arg));
      const bits = c.binary('^', no, c.binary('&', c.binary('^', no, yes), mask));
      return isFloat(type) ? c.bitcast(bits, type) : c.convert(bits, type);
    }),
  ),
];
