import { isFloat, type NumberType, rangeOf } from '../base/scalar';
import type { HostNumber } from './host';
import { toHostNumber } from './numbers';

/** What a cell can start as without changing the result of a check's or an atomic's operation. */
export function neutralOf(operation: string, type: NumberType): HostNumber {
  if (operation === 'product') return 1;
  if (isFloat(type)) return operation === 'min' ? 'inf' : operation === 'max' ? '-inf' : 0;
  const { min, max } = rangeOf(type);
  if (operation === 'and') return min < 0 ? -1 : toHostNumber(max);
  return toHostNumber(operation === 'min' ? max : operation === 'max' ? min : 0n);
}
