/** Tests of values, and choices between them. */
import { isFloat, type NumberType, SIZE_OF } from '../../base/scalar';
import type { BuiltinEffect, ComparisonOperator, Composer } from './builtin';
import {
  acrossLanes,
  apply,
  composed,
  constant,
  eachLane,
  floatFunction,
  integerOfSize,
  type LaneComposition,
  promoted,
} from './compose';
import { FABS } from './maths';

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

export const RELATIONAL = {
  isequal: comparing('=='),
  isnotequal: comparing('!='),
  isgreater: comparing('>'),
  isgreaterequal: comparing('>='),
  isless: comparing('<'),
  islessequal: comparing('<='),
  islessgreater: test((c, _, x, y) => either(c, c.binary('<', x, y), c.binary('>', x, y))),
  isnan: test(isNotANumber),
  isinf: test(isInfinite),
  isfinite: test(isFiniteNumber),
  isnormal: test((c, type, x) => {
    const smallest = c.constant(type, 2 ** (type === 'float' ? -126 : -1022));
    return both(c, isFiniteNumber(c, type, x), c.binary('>=', apply(c, FABS, type, x), smallest));
  }),
  isordered: test((c, _, x, y) => both(c, c.binary('==', x, x), c.binary('==', y, y))),
  isunordered: test((c, type, x, y) => either(c, isNotANumber(c, type, x), isNotANumber(c, type, y))),
  signbit: test(topBit),
  any: acrossTopBits('|'),
  all: acrossTopBits('&'),
  select: composed((c, [no, yes, conditions], type) =>
    conditions.map((condition, lane) => {
      const mask = integerOfSize(SIZE_OF[type], true);
      const holds = conditions.length === 1 ? c.convert(condition, 'bool') : topBit(c, mask, condition);
      return c.choose(holds, yes[lane], no[lane]);
    }),
  ),
  bitselect: eachLane((c, type, ...args) => {
    const [no, yes, mask] = args.map((arg) => bitsOf(c, type, arg));
    const bits = c.binary('^', no, c.binary('&', c.binary('^', no, yes), mask));
    return isFloat(type) ? c.bitcast(bits, type) : c.convert(bits, type);
  }),
} satisfies Record<string, BuiltinEffect>;
