import { enforceLaunchLimit } from '../base/limits';
import { isBigInt, type Scalar, type ScalarType } from '../base/scalar';
import type { Kernel } from '../ir/ir';
import { LaneList } from './lanes';
import type { Column } from './observer';

/** Hands out the same objects again after each `rewind`. */
class Pool<T> {
  private readonly items: T[] = [];
  private used = 0;
  private readonly make: () => T;

  constructor(make: () => T) {
    this.make = make;
  }

  take(): T {
    if (this.used === this.items.length) this.items.push(this.make());
    return this.items[this.used++];
  }

  rewind(): void {
    this.used = 0;
  }
}

/** A launch's columns. Every statement uses the same scratch ones, so their number does not grow with the code. */
export class Registers {
  readonly numbers = new Pool(() => this.counted(new Float64Array(this.groupSize)));
  readonly positions = new Pool(() => this.counted(new Int32Array(this.groupSize)));
  readonly masks = new Pool(() => this.counted(new LaneList(this.groupSize)));
  private readonly bigints = new Pool(() => this.column('long'));
  private readonly constants = new Map<Scalar | '-0', Column>();
  private readonly groupSize: number;
  private readonly kernel: Kernel;
  private bytes = 0;

  constructor(groupSize: number, kernel: Kernel) {
    this.groupSize = groupSize;
    this.kernel = kernel;
  }

  /** Counts bytes that each work-item holds against the limit on private memory. */
  reserve(bytesEach: number, span = this.kernel.span): void {
    this.bytes += bytesEach * this.groupSize;
    enforceLaunchLimit(this.kernel.terms, 'privateBytes', this.bytes, span);
  }

  column(type: ScalarType): Column {
    return this.filled(isBigInt(type) ? 0n : 0);
  }

  scratch(type: ScalarType): Column {
    return isBigInt(type) ? this.bigints.take() : this.numbers.take();
  }

  constant(value: Scalar): Column {
    const key = Object.is(value, -0) ? '-0' : value;
    const column = this.constants.get(key) ?? this.filled(value);
    this.constants.set(key, column);
    return column;
  }

  nextStatement(): void {
    for (const pool of [this.numbers, this.bigints, this.positions, this.masks]) pool.rewind();
  }

  // A double holds every narrower type exactly, and one kind of array keeps the inner loops monomorphic.
  private filled(value: Scalar): Column {
    const { groupSize } = this;
    return this.counted(
      typeof value === 'bigint' ? new Array<bigint>(groupSize).fill(value) : new Float64Array(groupSize).fill(value),
    );
  }

  private counted<T>(column: T): T {
    this.reserve(8);
    return column;
  }
}
