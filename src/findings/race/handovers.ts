import { SUB_GROUP_SIZE } from '../../base/scalar';
import { fenceOrderOf, heededAtomicsOf } from '../../ir/analysis/heeded';
import { outlineOf } from '../../ir/analysis/outline';
import type { StatementOf } from '../../ir/ir';
import { includesScope, type MemoryOrder, type MemoryScope } from '../../ir/ordering';
import type { Lanes, Machine } from '../../simulator/observer';
import { COPIER, EVERY_LANE, type Knowledge, KnowledgeGraph, NOTHING } from './knowledge';
import { subGroupOf } from './ordering';
import type { Team } from './teams';

/** What the atomics carry among the work-items of one scope. */
interface ScopeChannel {
  readonly scope: MemoryScope;
  /** By atomic cell: what has been released into its value. Only what is in `lasting` outlives the group. */
  readonly lasting: Map<number, Knowledge>;
  readonly passing: Map<number, Knowledge>;
  /** By lane: what its last fence released, for its later atomics to carry. */
  readonly fenced: Int32Array;
  /** By lane: what its relaxed atomics have found, for its next fence to acquire. */
  readonly found: Int32Array;
}

/**
 * Which earlier accesses to local memory, or to global memory, each work-item has been handed: by release and acquire,
 * or by a barrier of some lanes. `time` is always that of the next access.
 */
export class Handovers {
  private readonly graph = new KnowledgeGraph();
  private readonly channels: readonly ScopeChannel[];
  private readonly hasFences: boolean;
  /** What the whole group knows, and by lane what each knows besides. */
  private shared = NOTHING;
  private readonly own: Int32Array;
  private groupStart = 1;

  /** With `alwaysAcquires`, every atomic acquires. That is how a volatile access sees them, as it passes any cache. */
  constructor(
    private readonly machine: Machine,
    private readonly alwaysAcquires: boolean,
  ) {
    const { groupSize, launch } = machine;
    const fences = outlineOf(launch.kernel).statements.flatMap((statement) => fenceOrderOf(statement) ?? []);
    const orders = [...fences, ...heededAtomicsOf(launch.kernel).map(({ order }) => order)];
    this.hasFences = fences.length > 0;
    this.own = new Int32Array(groupSize);
    this.channels = [...new Set(orders.map(({ scope }) => scope))]
      .filter((scope) => scope !== 'workItem')
      .map((scope) => ({
        scope,
        lasting: new Map(),
        passing: new Map(),
        fenced: new Int32Array(groupSize),
        found: new Int32Array(groupSize),
      }));
  }

  beginGroup(time: number): void {
    this.graph.beginGroup(time);
    this.groupStart = time;
    this.shared = NOTHING;
    this.own.fill(NOTHING);
    for (const { passing, fenced, found } of this.channels) {
      passing.clear();
      fenced.fill(NOTHING);
      found.fill(NOTHING);
    }
  }

  /** Whether the access that lane `earlier` made at `time` comes before what lane `later` does now. */
  orders(time: number, earlier: number, later: number): boolean {
    const { graph } = this;
    return graph.holds(this.shared, time, earlier) || (later !== COPIER && graph.holds(this.own[later], time, earlier));
  }

  groupMeets(time: number): void {
    const known = this.own.reduce((all, one) => this.graph.join(all, one), NOTHING);
    this.shared = this.graph.add(this.groupStart, time, EVERY_LANE, 1, this.shared, known);
    this.own.fill(NOTHING);
    // All fence, all meet, and one takes the ticket: what any has fenced is out before that atomic.
    for (const { fenced } of this.channels)
      fenced.fill(fenced.reduce((all, one) => this.graph.join(all, one), NOTHING));
  }

  teamMeets({ first, mask, lanes }: Team, time: number): void {
    const known = lanes.reduce((all, lane) => this.graph.join(all, this.own[lane]), NOTHING);
    const pooled = this.graph.add(this.groupStart, time, first, mask, known, NOTHING);
    for (const lane of lanes) this.own[lane] = pooled;
  }

  /** The group's copies that were made from `from` up to `to` are done. */
  copiesEnd(from: number, to: number, time: number): void {
    const copies = this.graph.add(from, to, COPIER, 1, NOTHING, NOTHING);
    this.shared = this.graph.add(0, time, 0, 0, this.shared, copies);
  }

  fence({ scope, acquires, releases }: MemoryOrder, { ids, count }: Lanes, time: number): void {
    const channels = this.channels.filter((channel) => includesScope(scope, channel.scope));
    for (const lane of ids.subarray(0, count)) {
      if (acquires) for (const { found } of channels) this.own[lane] = this.graph.join(this.own[lane], found[lane]);
      if (releases) for (const { fenced } of channels) fenced[lane] = this.released(lane, time);
    }
  }

  /** Called once the atomic is done. Its lanes take their turns as they did in memory. */
  atomic(statement: StatementOf<'atomic'>, { ids, count }: Lanes, time: number): void {
    const { machine, graph, own } = this;
    const { address, order, only, expected, result } = statement;
    const { positions, storage, change } = machine.accessOf(address);
    const wanted = expected && machine.valuesOf(expected);
    const channels = this.channels.filter(({ scope }) => includesScope(order.scope, scope));
    for (let i = 0; i < count; i++) {
      const lane = ids[machine.reversed ? count - 1 - i : i];
      if (positions[lane] < 0) continue;
      const fails = wanted !== undefined && wanted[lane] !== change?.before[lane];
      const acquires = this.alwaysAcquires || (fails ? order.acquiresOnFailure : order.acquires);
      for (const { scope, lasting, passing, fenced, found } of channels) {
        const cells = scope === 'device' && address.memory.space !== 'local' ? lasting : passing;
        const team = scope === 'subGroup' ? subGroupOf(lane) : 0;
        const key = (storage.id * 2 ** 27 + positions[lane]) * (COPIER / SUB_GROUP_SIZE) + team;
        // A read-modify-write passes on what it finds, whatever its own order. A store begins afresh.
        const carried = only === 'store' ? NOTHING : (cells.get(key) ?? NOTHING);
        // One whose result goes unused cannot tell whether it came after the release or before it.
        if (result && acquires) own[lane] = graph.join(own[lane], carried);
        else if (result && this.hasFences) found[lane] = graph.join(found[lane], carried);
        if (fails || only === 'load') continue;
        // After a fence the atomic itself goes along too, so that the last to take a ticket may reset the counter.
        const added = order.releases
          ? this.released(lane, time)
          : fenced[lane] && graph.add(time - 1, time, lane, 1, fenced[lane], NOTHING);
        cells.set(key, graph.join(carried, added));
      }
    }
  }

  /** All that the lane has done and knows. */
  private released(lane: number, time: number): Knowledge {
    return this.graph.add(this.groupStart, time, lane, 1, this.own[lane], this.shared);
  }
}
