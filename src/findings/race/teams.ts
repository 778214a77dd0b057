import { SUB_GROUP_SIZE } from '../../base/scalar';
import type { Fencing, StatementOf } from '../../ir/ir';
import { FENCE_FLAGS } from '../../ir/ordering';
import type { Lanes, Machine } from '../../simulator/observer';

/** Lanes of one sub-group that meet at a barrier. */
export interface Team {
  /** The sub-group's first lane. */
  readonly first: number;
  /** A bit for each of `lanes`, counted from `first`. */
  readonly mask: number;
  readonly lanes: readonly number[];
}

/** Those of a sub-group that are present and give the same mask meet one another. */
export function teamsAt(machine: Machine, { mask }: StatementOf<'barrier'>, { ids, count }: Lanes): Team[] {
  const masks = mask && machine.valuesOf(mask);
  const teams = new Map<string, { first: number; mask: number; lanes: number[] }>();
  for (const lane of ids.subarray(0, count)) {
    const [bit, named] = [1 << (lane % SUB_GROUP_SIZE), masks ? Number(masks[lane]) : -1];
    if ((named & bit) === 0) continue;
    const first = lane - (lane % SUB_GROUP_SIZE);
    const team = teams.get(`${first} ${named}`) ?? { first, mask: 0, lanes: [] };
    teams.set(`${first} ${named}`, team);
    team.mask |= bit;
    team.lanes.push(lane);
  }
  return [...teams.values()];
}

/** Whether a barrier or a fence orders this memory, as the lane runs it. */
export function isFlagged(machine: Machine, fencing: Fencing, space: 'local' | 'global', lane: number): boolean {
  const { flags } = fencing;
  return fencing[space] && (!flags || (Number(machine.valuesOf(flags)[lane]) & FENCE_FLAGS[space]) !== 0);
}
