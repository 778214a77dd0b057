/** Who takes part in a meeting. */
import { type Scalar, SUB_GROUP_SIZE } from '../base/scalar';
import type { Expression, Meeting } from './ir';

/** How many neighbouring work-items meet among themselves: the group, or each sub-group. */
export function teamWidthOf(meeting: Meeting, groupSize: number): number {
  if (!('scope' in meeting) || meeting.scope !== 'subGroup') return groupSize;
  return ('width' in meeting && meeting.width) || SUB_GROUP_SIZE;
}

/** `rank` counts from the sub-group's first lane. */
export function isNamed(mask: Scalar, rank: number): boolean {
  return typeof mask === 'bigint' ? ((mask >> BigInt(rank)) & 1n) === 1n : ((mask >>> rank) & 1) === 1;
}

/** Whether the mask may keep some of those that are present apart from the others. */
export function maySplit(mask: Expression | undefined): mask is Expression {
  if (mask?.kind !== 'constant') return mask !== undefined;
  return Number(mask.value) !== 0 && BigInt(mask.value) !== (mask.type === 'ulong' ? 2n ** 64n : 2n ** 32n) - 1n;
}
