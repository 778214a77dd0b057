import { SIZE_OF, viewOf, WRITE } from '../../base/scalar';
import { outlineOf, type Site } from '../../ir/analysis/outline';
import type { Address, Statement, StatementOf } from '../../ir/ir';
import { volume } from '../../launch/workload';
import type { Access, Lanes, Machine, Moment, Observer, Watcher } from '../../simulator/observer';
import type { Race, Touch } from '../cause';
import { touch } from '../sighting';
import { type Stride, strideAt } from '../stride';
import { COPYING, LANE_MASK, ORDERED, Ordering, SITE_SHIFT } from './ordering';
import { seedsOf } from './seeds';
import { type AccessLog, Shadow } from './shadow';

export interface RaceOptions {
  /** Reports only a launch's first race for each pair of addresses and each way in which they race. */
  readonly distinct?: boolean;
  /** Picks barriers to do without. A race across one has it as its gap's `passed`. */
  readonly without?: (barrier: StatementOf<'barrier'>) => boolean;
}

/** Finds pairs of accesses that nothing orders, whichever of the two ran first. */
export function watchRaces(onRace: (race: Race) => void, options: RaceOptions = {}): Watcher {
  return (machine) => new RaceDetector(machine, onRace, options);
}

/** How many accesses keep their moment and stride. Older ones can still be seen to race. */
const RECENT = 16_384;

interface Tracked {
  readonly shadow: Shadow;
  readonly ordering: Ordering;
  /** An actor with no lane yet. */
  readonly actor: number;
  /** The read that seeds a compare-and-exchange counts as an atomic. */
  readonly seed: boolean;
}

const scratch = new Uint8Array(8);
const scratchView = viewOf(scratch);

class RaceDetector implements Observer {
  /** Counts accesses, each of many lanes. */
  private time = 0;
  private readonly sites: readonly Site[];
  private readonly tracked = new Map<Address, Tracked>();
  private readonly orderings: readonly Ordering[];
  private readonly moments: Moment[] = [];
  private readonly strides: (Stride | undefined)[] = [];
  private readonly groupStarts: Uint32Array;
  private readonly reported = new Set<number>();
  private readonly machine: Machine;
  private readonly onRace: (race: Race) => void;
  private readonly options: RaceOptions;

  constructor(machine: Machine, onRace: (race: Race) => void, options: RaceOptions) {
    this.machine = machine;
    this.onRace = onRace;
    this.options = options;
    this.sites = outlineOf(machine.launch.kernel).sites;
    this.orderings = [new Ordering('local', machine.groupSize), new Ordering('global', machine.groupSize)];
    this.groupStarts = new Uint32Array(volume(machine.launch.groupCount));
    this.trackSharedMemory();
  }

  /** Memory that this launch never writes cannot race, and costs nothing. */
  private trackSharedMemory(): void {
    const { machine, sites } = this;
    const seeds = seedsOf(machine.launch.kernel);
    const storageOf = ({ address }: Site) => machine.storageOf(address.memory);
    const written = new Set(
      sites.filter((site) => site.writes && site.address.memory.space !== 'private').map(storageOf),
    );
    for (const storage of written) {
      const shadow = new Shadow(
        storage.size,
        sites.filter((site) => storageOf(site) === storage),
      );
      sites.forEach((site, index) => {
        if (storageOf(site) !== storage) return;
        const { address } = site;
        const ordering = this.orderings[address.memory.space === 'local' ? 0 : 1];
        const actor = (index << SITE_SHIFT) | (address.asyncCopy ? COPYING : 0);
        this.tracked.set(address, { shadow, ordering, actor, seed: seeds.has(address) });
      });
    }
  }

  beginGroup(): void {
    this.groupStarts[this.machine.group] = this.time + 1;
    for (const ordering of this.orderings) ordering.beginGroup(this.time + 1);
  }

  statement(statement: Statement): void {
    if (statement.kind !== 'fence' && statement.kind !== 'collective') return;
    for (const ordering of this.orderings) ordering.pass(statement, this.time + 1);
  }

  meet(statement: StatementOf<'barrier' | 'collective'>, lanes: Lanes): void {
    if (statement.kind !== 'barrier') return;
    const omitted = this.options.without?.(statement);
    for (const ordering of this.orderings) {
      if (omitted) ordering.omit(statement, this.time + 1);
      else ordering.barrier(statement, this.time + 1, lanes);
    }
  }

  access(access: Access, { ids, count }: Lanes): void {
    const tracked = this.tracked.get(access.address);
    if (!tracked) return;
    const time = ++this.time;
    this.moments[time % RECENT] = this.machine.moment();
    this.strides[time % RECENT] = strideAt(this.machine, ids[0]);

    const { shadow, ordering } = tracked;
    const kind = tracked.seed ? 'atomic' : access.kind;
    const own = shadow.logOf(kind);
    const { write: writes } = shadow.logs;
    const reads = access.kind === 'read' ? undefined : shadow.logs.read;
    const atomics = kind === 'atomic' ? undefined : shadow.logs.atomic;
    const { shift } = shadow;
    const { positions } = access;
    const cells = access.size >> shift;
    for (let i = 0; i < count; i++) {
      const position = positions[ids[i]];
      if (position < 0) continue;
      const actor = tracked.actor | ids[i];
      for (let cell = position >> shift, end = cell + cells; cell < end; cell++) {
        if (writes) this.compare(writes, cell, actor, access, tracked);
        if (reads) this.compare(reads, cell, actor, access, tracked);
        if (atomics) this.compare(atomics, cell, actor, access, tracked);
        own.record(cell, time, actor, ordering);
      }
    }
  }

  private compare(
    { latest, furthest }: AccessLog,
    cell: number,
    actor: number,
    access: Access,
    tracked: Tracked,
  ): void {
    const { ordering } = tracked;
    const at = 2 * cell;
    if (furthest && ordering.separation(furthest[at], furthest[at + 1], actor) !== ORDERED)
      this.unordered(furthest[at], furthest[at + 1], actor, cell, access, tracked);
    if (ordering.separation(latest[at], latest[at + 1], actor) !== ORDERED)
      this.unordered(latest[at], latest[at + 1], actor, cell, access, tracked);
  }

  private unordered(
    time: number,
    earlier: number,
    actor: number,
    cell: number,
    access: Access,
    tracked: Tracked,
  ): void {
    const { ordering, shadow } = tracked;
    const pair = (earlier >>> SITE_SHIFT) * this.sites.length + (actor >>> SITE_SHIFT);
    const key = pair * 16 + ordering.variety(time, ordering.separation(time, earlier, actor));
    if (this.reported.has(key)) return;
    const site = this.sites[earlier >>> SITE_SHIFT];
    const [lane, position] = [actor & LANE_MASK, cell << shadow.shift];
    if (access.kind === 'read' && !site.writes) return;
    if (access.kind === 'write' && site.writes && site.statement.kind === 'store') {
      const together = time === this.time ? earlier & LANE_MASK : undefined;
      if (writesSameBytes(access, lane, together, position, 1 << shadow.shift)) return;
    }
    if (this.options.distinct) this.reported.add(key);
    const later = { ...touch(this.machine, access, lane), offset: scalarAt(position, access.address) };
    const gap = ordering.gap(time, earlier);
    this.onRace({ earlier: this.recall(time, earlier, position, later), later, gap, since: ordering.since });
  }

  private recall(time: number, actor: number, position: number, later: Touch): Touch {
    const { address, statement, writes } = this.sites[actor >>> SITE_SHIFT];
    const recent = this.time - time < RECENT;
    return {
      ...later,
      group: this.groupAt(time),
      lane: actor & LANE_MASK,
      statement,
      moment: recent ? this.moments[time % RECENT] : [],
      stride: recent ? this.strides[time % RECENT] : undefined,
      kind: !writes ? 'read' : statement.kind === 'atomic' ? 'atomic' : 'write',
      address,
      offset: scalarAt(position, address),
    };
  }

  private groupAt(time: number): number {
    let { group } = this.machine;
    while (this.groupStarts[group] > time) group += this.machine.reversed ? 1 : -1;
    return group;
  }
}

function scalarAt(position: number, { type }: Address): number {
  return position - (position % SIZE_OF[type]);
}

/** Compares a lane's bytes of one cell with those of a lane of the same store, or else with what memory holds. */
function writesSameBytes(
  access: Access,
  lane: number,
  together: number | undefined,
  from: number,
  size: number,
): boolean {
  const { address, positions, storage, values } = access;
  if (together !== undefined)
    return positions[lane] === positions[together] && Object.is(values[lane], values[together]);
  WRITE[address.type](scratchView, 0, values[lane]);
  for (let at = from; at < from + size; at++) if (storage.bytes[at] !== scratch[at - positions[lane]]) return false;
  return true;
}
