import { LIMITS } from '../../base/limits';
import { SUB_GROUP_SIZE } from '../../base/scalar';

/** A set of earlier accesses, which are known to have happened. It names a node of a `KnowledgeGraph`. */
export type Knowledge = number;
export const NOTHING: Knowledge = 0;

/** As the first lane of a stretch, it stands for every lane of the group. */
export const EVERY_LANE = 0xffffffff;

/** The lane that async copies count as. It is not among `EVERY_LANE`, as a barrier does not wait for a copy. */
export const COPIER = LIMITS.groupSize.most;

/** A node's fields: the accesses from `FROM` up to `TO` by the lanes `FIRST` + a bit of `MASK`, and two other nodes. */
const [FROM, TO, FIRST, MASK, LEFT, RIGHT, FIELDS] = [0, 1, 2, 3, 4, 5, 6];

/** Searches are forgotten once they have seen this many nodes in all. */
const MOST_REMEMBERED = 1_000_000;

/** How far back the nodes behind one have been followed. */
interface Search {
  horizon: number;
  frontier: Knowledge[];
  readonly seen: Set<Knowledge>;
  /** Those with a stretch of their own, by the time at which its group began. */
  readonly stretches: Map<number, Knowledge[]>;
}

/**
 * Vector clocks would be copied at each hand-over, and grow with the launch. Here a hand-over adds one node, and the
 * work is put off until two accesses would otherwise race.
 */
export class KnowledgeGraph {
  private nodes = new Uint32Array(FIELDS * 64);
  private count = 1;
  private readonly groupStarts: number[] = [];
  private readonly searches = new Map<Knowledge, Search>();
  private remembered = 0;

  beginGroup(time: number): void {
    this.groupStarts.push(time);
    this.forget();
  }

  /** What some lanes of one group did in a stretch of time that ends now, and what was known before. */
  add(from: number, to: number, first: number, mask: number, left: Knowledge, right: Knowledge): Knowledge {
    if (FIELDS * this.count === this.nodes.length) {
      const larger = new Uint32Array(2 * this.nodes.length);
      larger.set(this.nodes);
      this.nodes = larger;
    }
    const { nodes } = this;
    const at = FIELDS * this.count;
    nodes[at + FROM] = from;
    nodes[at + TO] = to;
    nodes[at + FIRST] = first;
    nodes[at + MASK] = mask;
    nodes[at + LEFT] = left;
    nodes[at + RIGHT] = right;
    return this.count++;
  }

  join(a: Knowledge, b: Knowledge): Knowledge {
    const { nodes } = this;
    const [older, newer] = [Math.min(a, b), Math.max(a, b)];
    const at = FIELDS * newer;
    if (older === NOTHING || older === newer || nodes[at + LEFT] === older || nodes[at + RIGHT] === older) return newer;
    return this.add(0, Math.max(nodes[FIELDS * older + TO], nodes[at + TO]), 0, 0, older, newer);
  }

  /** Whether it holds the access that `lane` made at `time`. */
  holds(knowledge: Knowledge, time: number, lane: number): boolean {
    const { nodes } = this;
    if (nodes[FIELDS * knowledge + TO] <= time) return false;
    const stretches = this.searchBack(knowledge, time).stretches.get(this.groupStartAt(time)) ?? [];
    return stretches.some((node) => {
      const at = FIELDS * node;
      if (time < nodes[at + FROM] || time >= nodes[at + TO]) return false;
      const bit = lane - nodes[at + FIRST];
      if (nodes[at + FIRST] === EVERY_LANE) return lane !== COPIER;
      return bit >= 0 && bit < SUB_GROUP_SIZE && ((nodes[at + MASK] >>> bit) & 1) === 1;
    });
  }

  /** No node holds anything from after its own time, so those older than `time` can wait. */
  private searchBack(start: Knowledge, time: number): Search {
    if (this.remembered > MOST_REMEMBERED) this.forget();
    const search = this.searches.get(start) ?? {
      horizon: Infinity,
      frontier: [start],
      seen: new Set(),
      stretches: new Map(),
    };
    this.searches.set(start, search);
    if (time >= search.horizon) return search;
    const { nodes } = this;
    const { frontier: open, seen, stretches } = search;
    search.horizon = time;
    search.frontier = [];
    for (let node = open.pop(); node !== undefined; node = open.pop()) {
      const at = FIELDS * node;
      if (nodes[at + TO] <= time) {
        search.frontier.push(node);
        continue;
      }
      this.remembered++;
      if (nodes[at + MASK] !== 0) {
        const group = this.groupStartAt(nodes[at + FROM]);
        if (!stretches.has(group)) stretches.set(group, []);
        stretches.get(group)?.push(node);
      }
      for (const behind of [nodes[at + LEFT], nodes[at + RIGHT]])
        if (behind !== NOTHING && seen.size < seen.add(behind).size) open.push(behind);
    }
    return search;
  }

  private groupStartAt(time: number): number {
    const starts = this.groupStarts;
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return starts[low];
  }

  private forget(): void {
    this.searches.clear();
    this.remembered = 0;
  }
}
