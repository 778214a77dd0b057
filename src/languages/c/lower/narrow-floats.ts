/** A 16-bit float is a rounded `float` in a variable, and a `ushort` in memory. */
import type { NarrowFloat } from '../../../base/narrow-float';
import { NARROW } from '../../../ir/builtins/narrow-floats';
import type { Expression } from '../../../ir/ir';
import { apply } from './build';

export function widened(bits: Expression, narrow: NarrowFloat | undefined): Expression {
  return narrow ? apply(NARROW[narrow].widen, 'ushort', 'float', [bits]) : bits;
}

export function narrowBits(value: Expression, narrow: NarrowFloat | undefined): Expression {
  if (!narrow) return value;
  const { bits, round } = NARROW[narrow];
  return apply(bits, 'float', 'ushort', value.kind === 'apply' && value.function === round ? value.args : [value]);
}

export function rounded(value: Expression, narrow: NarrowFloat | undefined): Expression {
  if (!narrow) return value;
  const { widen, round } = NARROW[narrow];
  const isExact = value.kind === 'apply' && (value.function === widen || value.function === round);
  return isExact ? value : apply(round, 'float', 'float', [value]);
}
