import type { Column, Lanes } from './observer';

/** The mask of the work-items that are running, kept as a list so that a sparse one costs little. */
export class LaneList implements Lanes {
  readonly ids: Int32Array;
  count = 0;

  constructor(capacity: number) {
    this.ids = new Int32Array(capacity);
  }

  setRange(first: number, count: number): this {
    const { ids } = this;
    for (let i = 0; i < count; i++) ids[i] = first + i;
    this.count = count;
    return this;
  }

  /** Takes those of `lanes` for which `condition` holds, and gives `rest` the others. `lanes` may be this list. */
  setSplit(lanes: Lanes, condition: Column, rest: LaneList): void {
    const { ids, count } = lanes;
    const yes = this.ids;
    const no = rest.ids;
    let kept = 0;
    let left = 0;
    for (let i = 0; i < count; i++) {
      const lane = ids[i];
      if (condition[lane] !== 0) yes[kept++] = lane;
      else no[left++] = lane;
    }
    this.count = kept;
    rest.count = left;
  }

  /** Merges in lanes that this list does not hold, from the back so that it needs no second array. */
  add(other: Lanes): void {
    const { ids } = this;
    let mine = this.count - 1;
    let to = mine + other.count;
    for (let theirs = other.count - 1; theirs >= 0; to--)
      ids[to] = mine >= 0 && ids[mine] > other.ids[theirs] ? ids[mine--] : other.ids[theirs--];
    this.count += other.count;
  }
}
