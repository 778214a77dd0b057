/** Finds what depends on the order of atomics, by simulating other orders and seeing what changes. */
import { UserError } from '../base/diagnostic';
import type { Statement } from '../ir/ir';
import { allStatements } from '../ir/walk';
import { volume, type Workload } from '../launch/workload';
import { type BufferTraffic, watchBuffers } from '../simulator/buffer-traffic';
import { type Simulation, type SimulationOptions, simulate } from '../simulator/simulate';

export interface OrderedRun extends Simulation {
  readonly uses: readonly BufferTraffic[];
}

/** None where no order can matter: sums, minima and the like come out the same, unless an old value is used. */
export function runInSeveralOrders(workload: Workload): OrderedRun[] {
  const { launches } = workload;
  const minds = (each: Statement): boolean =>
    each.kind === 'atomic' &&
    (each.result !== undefined || each.expected !== undefined || each.operation === 'exchange');
  if (!launches.some(({ kernel }) => allStatements(kernel.body).some(minds))) return [];

  const [count, ...others] = new Set(launches.map(({ groupCount }) => volume(groupCount)));
  // Data that reads the same backwards would hide from a reversal alone.
  const rotated = others.length === 0 ? Array.from({ length: count }, (_, turn) => (turn + 1) % count) : undefined;
  const orders: SimulationOptions[] = [
    {},
    { lockstep: { width: 'group', reversed: true } },
    { lockstep: { width: 1, reversed: false }, groups: rotated },
  ];
  return orders.flatMap((order) => {
    const { uses, watcher } = watchBuffers(workload);
    try {
      return [{ ...simulate(workload, { ...order, watchers: [watcher] }), uses }];
    } catch (error) {
      // A kernel that waits for another group may end in one order only.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}

/**
 * Which of a buffer's scalars, given by their offsets, depend on the order. A few orders can agree on a cell by chance,
 * so if one cell that a statement stores varies, all that it stores do. If it stores other cells in another order, it
 * might store any.
 */
export function orderDependence(
  runs: readonly OrderedRun[],
  buffer: number,
  offsets: readonly number[],
  varies: (offset: number) => boolean,
): (offset: number) => boolean {
  const storersOf = (offset: number): (Statement | undefined)[] =>
    runs.map(({ uses }) => uses[buffer].statements[(uses[buffer].storedBy?.[offset] ?? 0) - 1]);
  const varying = offsets.filter(varies).map(storersOf);
  if (varying.some((storers) => storers.includes(undefined))) return () => true;
  const unsteady = new Set(varying.flat());
  return (offset) => storersOf(offset).some((statement) => unsteady.has(statement) || keepsLastComer(statement));
}

/** Simulated work-items never overtake each other between two atomics, so the last ticket is always exchanged last. */
export function keepsLastComer(statement: Statement | undefined): boolean {
  return statement?.kind === 'atomic' && statement.operation === 'exchange' && statement.value.kind !== 'constant';
}
