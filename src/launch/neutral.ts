import type { NumberType } from '../base/scalar';
import { neutralOf, operationNamed } from '../ir/operations';
import type { HostNumber } from './host';
import { toHostNumber } from './numbers';

/** What a host fills a cell with, so that the check's or atomic's operation of this name is not changed by it. */
export function neutralFor(name: string, type: NumberType): HostNumber {
  return toHostNumber(neutralOf(operationNamed(name) ?? 'sum', type));
}
