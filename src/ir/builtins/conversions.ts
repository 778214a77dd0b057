/** Conversions with a chosen rounding. */
import { type FloatType, type IntegerType, isFloat, type NumberType, rangeOf, SIZE_OF } from '../../base/scalar';
import type { BuiltinEffect, Composer, LaneFunction, Rounding } from './builtin';
import { MAX, MIN } from './common';
import { acrossLanes, apply, constant, type LaneComposition } from './compose';
import { CEIL, FLOOR, NEXTAFTER, RINT } from './maths';

const TO_WHOLE: Partial<Record<Rounding, LaneFunction>> = { rte: RINT, rtp: CEIL, rtn: FLOOR };

/** Only an integer can saturate. */
export function converting(
  to: NumberType,
  width: number,
  rounding: Rounding,
  saturates: boolean,
): BuiltinEffect & { readonly kind: 'convert' } {
  const compose = acrossLanes(isFloat(to) ? toFloat(to, rounding) : toInteger(to, rounding, saturates));
  return { kind: 'convert', to, width, compose };
}

function toInteger(to: IntegerType, rounding: Rounding, saturates: boolean): LaneComposition {
  const toWhole = TO_WHOLE[rounding];
  return (c, from, x) => {
    // The IR's cast from a float saturates already.
    if (isFloat(from)) return c.convert(toWhole ? apply(c, toWhole, from, x) : x, to);
    return c.convert(saturates ? saturated(c, from, to, x) : x, to);
  };
}

function saturated<V>(c: Composer<V>, from: IntegerType, to: IntegerType, x: V): V {
  const [source, target] = [rangeOf(from), rangeOf(to)];
  const raised = source.min < target.min ? apply(c, MAX, from, x, constant(c, from, target.min)) : x;
  return source.max > target.max ? apply(c, MIN, from, raised, constant(c, from, target.max)) : raised;
}

/** Rounds to the nearest, then steps to the neighbour if that went the wrong way. */
function toFloat(to: FloatType, rounding: Rounding): LaneComposition {
  return (c, from, x) => {
    const nearest = c.convert(x, to);
    if (rounding === 'rte' || from === to || SIZE_OF[from] < SIZE_OF[to]) return nearest;
    const back = c.convert(nearest, from);
    const stepIf = (wrong: typeof x, toward: number): typeof x =>
      c.choose(wrong, apply(c, NEXTAFTER, to, nearest, c.constant(to, toward)), nearest);
    const up = (): typeof x => stepIf(c.binary('<', back, x), Infinity);
    const down = (): typeof x => {
      // The largest integer rounds up to a value that converts back to it.
      const limit = isFloat(from) ? undefined : constant(c, from, rangeOf(from).max);
      const tooHigh = c.binary('>', back, x);
      return stepIf(limit ? c.choose(tooHigh, tooHigh, c.binary('==', back, limit)) : tooHigh, -Infinity);
    };
    if (rounding === 'rtz') return c.choose(c.binary('<', x, constant(c, from, 0)), up(), down());
    return rounding === 'rtp' ? up() : down();
  };
}
