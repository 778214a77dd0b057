import { SIZE_OF } from '../../base/scalar';
import type { Site } from '../../ir/analysis/outline';
import type { MemoryScope } from '../../ir/ordering';
import { ORDERED, type Ordering, REACH } from './ordering';

/**
 * For each cell, the time and actor of two accesses of one kind: the latest, and of those before it the one hardest
 * to order. Whatever races with an access that was dropped also races with one of these.
 */
export class AccessLog {
  /** Empty until the first access. */
  latest = new Uint32Array(0);
  /** Made only once two work-items share a cell. */
  furthest?: Uint32Array;

  /** `scope` is set for atomics. */
  constructor(
    private readonly cells: number,
    readonly writes: boolean,
    readonly scope?: MemoryScope,
  ) {}

  open(): void {
    if (this.latest.length === 0) this.latest = new Uint32Array(2 * this.cells);
  }

  record(cell: number, time: number, actor: number, ordering: Ordering, settled: number): void {
    const { latest } = this;
    const at = 2 * cell;
    const separation = latest[at] < settled ? ORDERED : ordering.separation(latest[at], latest[at + 1], actor);
    if (separation !== ORDERED) {
      this.furthest ??= new Uint32Array(latest.length);
      const { furthest } = this;
      if (separation > ordering.separation(furthest[at], furthest[at + 1], actor)) {
        furthest[at] = latest[at];
        furthest[at + 1] = latest[at + 1];
      }
    }
    latest[at] = time;
    latest[at + 1] = actor;
  }
}

/** What one launch has done to one storage. */
export class Shadow {
  /** A cell is 2^shift bytes: the most that no access splits. */
  readonly shift: number;
  private readonly logs = new Map<string, AccessLog>();
  private readonly cells: number;

  constructor(bytes: number, sites: readonly Site[]) {
    let bits = 0;
    for (const { address } of sites)
      bits |= address.terms.reduce((all, { stride }) => all | stride, address.offset | SIZE_OF[address.type]);
    this.shift = Math.log2(bits & -bits);
    this.cells = bytes >> this.shift;
  }

  /** The log that all accesses of this sort share. */
  logOf(writes: boolean, scope?: MemoryScope): AccessLog {
    const log = this.logs.get(`${writes} ${scope}`) ?? new AccessLog(this.cells, writes, scope);
    this.logs.set(`${writes} ${scope}`, log);
    return log;
  }

  /** The logs whose accesses can race with those of `own`, plain writes first. Ask once all have been made. */
  rivalsOf(own: AccessLog): Rival[] {
    const rank = ({ writes, scope }: AccessLog): number => (scope ? 2 : writes ? 0 : 1);
    return [...this.logs.values()]
      .sort((a, b) => rank(a) - rank(b))
      .map((log) => ({ log, reach: Math.min(REACH[log.scope ?? 'workItem'], REACH[own.scope ?? 'workItem']) }))
      .filter(({ log, reach }) => (log.writes || own.writes) && reach < REACH.device);
  }
}

export interface Rival {
  readonly log: AccessLog;
  /** The two race only if they are further apart than this. */
  readonly reach: number;
}
