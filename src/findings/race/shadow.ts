import { SIZE_OF } from '../../base/scalar';
import type { Site } from '../../ir/analysis/outline';
import type { Access } from '../../simulator/observer';
import { ORDERED, type Ordering } from './ordering';

/**
 * For each cell, the time and actor of two accesses of one kind: the latest, and of those before it the one hardest
 * to order. Whatever races with an access that was dropped also races with one of these.
 */
export class AccessLog {
  readonly latest: Uint32Array;
  /** Made only once two work-items share a cell. */
  furthest?: Uint32Array;

  constructor(cells: number) {
    this.latest = new Uint32Array(2 * cells);
  }

  record(cell: number, time: number, actor: number, ordering: Ordering): void {
    const { latest } = this;
    const at = 2 * cell;
    const separation = ordering.separation(latest[at], latest[at + 1], actor);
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
  readonly logs: Record<Access['kind'], AccessLog | undefined> = {
    read: undefined,
    write: undefined,
    atomic: undefined,
  };
  private readonly cells: number;

  constructor(bytes: number, sites: readonly Site[]) {
    let bits = 0;
    for (const { address } of sites)
      bits |= address.terms.reduce((all, { stride }) => all | stride, address.offset | SIZE_OF[address.type]);
    this.shift = Math.log2(bits & -bits);
    this.cells = bytes >> this.shift;
  }

  logOf(kind: Access['kind']): AccessLog {
    this.logs[kind] ??= new AccessLog(this.cells);
    return this.logs[kind];
  }
}
