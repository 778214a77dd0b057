/** `convert_*` and `as_*`. There are hundreds, so each is made from its name. */
import {
  type FloatType,
  type IntegerType,
  isFloat,
  NUMBER_TYPES,
  type NumberType,
  rangeOf,
  SIZE_OF,
} from '../../base/scalar';
import type { Builtin, BuiltinEffect, Composer, LaneFunction, Rounding } from './builtin';
import { MAX, MIN } from './common';
import { CEIL, FLOOR, NEXTAFTER, RINT } from './maths';
import { ALL_WIDTHS, acrossLanes, apply, constant, type LaneComposition } from './rows';

const NAME = new RegExp(`^(convert|as)_(${NUMBER_TYPES.join('|')})(2|3|4|8|16)?(_sat)?(?:_(rt[ezpn]))?$`);

const ROUNDINGS: Record<Rounding, { readonly words: string; readonly toWhole?: LaneFunction }> = {
  rte: { words: 'to the nearest', toWhole: RINT },
  rtz: { words: 'toward zero' },
  rtp: { words: 'up', toWhole: CEIL },
  rtn: { words: 'down', toWhole: FLOOR },
};

export function findConversion(name: string): Builtin | undefined {
  const match = NAME.exec(name);
  if (!match) return undefined;
  const [, kind, scalar, lanes = '', saturates, suffix] = match;
  const [to, width] = [scalar as NumberType, Number(lanes || 1)];
  const row = (summary: string, meaning: BuiltinEffect): Builtin => ({
    name,
    summary,
    signatures: [],
    types: NUMBER_TYPES,
    widths: kind === 'as' ? ALL_WIDTHS : [width],
    meaning,
  });
  if (kind === 'as') {
    if (saturates || suffix) return undefined;
    return row(`The same bits, read as \`${to}${lanes}\`.`, { kind: 'reinterpret', to, width });
  }
  if (saturates && isFloat(to)) return undefined;
  const rounding = (suffix ?? (isFloat(to) ? 'rte' : 'rtz')) as Rounding;
  const limit = saturates ? ' and stopping at the ends of its range' : '';
  const compose = acrossLanes(isFloat(to) ? toFloat(to, rounding) : toInteger(to, rounding, Boolean(saturates)));
  const summary = `Converts to \`${to}${lanes}\`, rounding ${ROUNDINGS[rounding].words}${limit}.`;
  return row(summary, { kind: 'convert', to, width, compose });
}

function toInteger(to: IntegerType, rounding: Rounding, saturates: boolean): LaneComposition {
  const { toWhole } = ROUNDINGS[rounding];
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
