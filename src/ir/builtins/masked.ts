/** Shuffles, votes and folds among the lanes that a mask names. */
import type { NumberType, ScalarType } from '../../base/scalar';
import type { Combiner, Composer } from './builtin';
import { constant } from './compose';

/** A sub-group of `width` lanes, of which those in `mask` call together. A mask of 0 stands for whoever is here. */
export interface Crew<V> {
  readonly c: Composer<V>;
  readonly width: number;
  readonly mask: V;
}

export type ShuffleMode = 'index' | 'up' | 'down' | 'xor';

export function maskTypeOf(width: number): NumberType {
  return width > 32 ? 'ulong' : 'uint';
}

function laneIn<V>({ c, width }: Crew<V>): V {
  return c.binary('%', c.workItem('localLinearId'), c.constant('uint', width));
}

export function fetched<V>({ c, width, mask }: Crew<V>, value: V, from: V): V {
  return c.collective('subGroup', 'shuffle', value, { from, mask, width });
}

export function folded<V>({ c, width, mask }: Crew<V>, combiner: Combiner, value: V): V {
  return c.collective('subGroup', 'reduce', value, { combiner, mask, width });
}

/** The lanes fall into runs of `run`. A lane that would read past the end of its run, or `up` before it, reads itself. */
export function sourceLane<V>(crew: Crew<V>, mode: ShuffleMode, operand: V, run?: V): V {
  const { c } = crew;
  const own = laneIn(crew);
  const length = run ?? c.constant('uint', crew.width);
  const rank = run ? c.binary('%', own, run) : own;
  const inRun = (place: V): V => (run ? c.binary('+', c.binary('-', own, rank), place) : place);
  switch (mode) {
    case 'index':
      return inRun(c.binary('%', operand, length));
    case 'up':
      return c.choose(c.binary('>=', rank, operand), c.binary('-', own, operand), own);
    case 'down':
      return c.choose(c.binary('<', c.binary('+', rank, operand), length), c.binary('+', own, operand), own);
    case 'xor': {
      const other = c.binary('^', own, operand);
      return c.choose(c.binary('<', other, inRun(length)), other, own);
    }
  }
}

/** A bit for each lane in which the `bool` holds. */
export function ballot<V>(crew: Crew<V>, holds: V): V {
  const type = maskTypeOf(crew.width);
  return folded(crew, 'or', crew.c.binary('<<', crew.c.convert(holds, type), laneIn(crew)));
}

/** A bit for each lane that holds the same bits. */
export function matching<V>(crew: Crew<V>, bits: V): V {
  const { c, width } = crew;
  const type: ScalarType = maskTypeOf(width);
  const [present, none] = [ballot(crew, c.constant('bool', 1)), constant(c, type, 0)];
  return Array.from({ length: width }, (_, lane) => {
    const bit = c.binary('&', present, constant(c, type, 1n << BigInt(lane)));
    const other = fetched(crew, bits, c.choose(c.convert(bit, 'bool'), c.constant('uint', lane), laneIn(crew)));
    return c.choose(c.binary('==', other, bits), bit, none);
  }).reduce((all, bit) => c.binary('|', all, bit));
}
