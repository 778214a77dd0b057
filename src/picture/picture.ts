/**
 * One group of one launch, as rows of cells with arrows between them. It is plain data, so that it can cross from a
 * worker. Its texts are plain, with the user's code in `backticks`.
 */

import type { NarrowFloat } from '../base/narrow-float';
import type { Scalar, ScalarType } from '../base/scalar';
import type { Terms } from '../base/terms';
import type { Space } from '../ir/ir';
import type { Watch } from '../launch/workload';
import type { Moment } from '../simulator/observer';

export type Granularity = 'barrier' | 'statement';

export interface Picture {
  readonly terms: Terms;
  readonly kernel: string;
  readonly launch: number;
  readonly group: number;
  readonly groupSize: number;
  readonly bands: readonly Band[];
  readonly rows: readonly Row[];
  /** In the order of their cells' ids. */
  readonly strips: readonly Strip[];
  readonly writes: readonly Write[];
  /** Neither list is empty. By barrier, there is one step for each row. */
  readonly steps: Readonly<Record<Granularity, readonly Step[]>>;
  /** Of the whole group. */
  readonly costs: Costs;
  /** What was left out to keep the picture small, a sentence each. */
  readonly omissions: readonly string[];
  /** Every launch of the run. */
  readonly launches: readonly LaunchSummary[];
  /** What a traced GPU run should copy for `withSnapshots`. */
  readonly watch: Watch;
  readonly valuesFrom: 'simulator' | 'gpu';
}

export interface Step {
  /** Such as "load", "stride 4" or "line 7". */
  readonly label: string;
  readonly sentence: string;
  /** The source lines that ran, ascending. */
  readonly lines: readonly number[];
  /** To show at the end of a line, such as "stride = 1" or "1 of 12". At most one for each line. */
  readonly hints: readonly { readonly line: number; readonly text: string }[];
  readonly row: number;
  /** False while the statements that lead up to the row's writes are running. */
  readonly written: boolean;
  /** Of its last statement. */
  readonly moment: Moment;
}

/** Scalars of one kind that are drawn side by side: an array, one field of its structs, or a private variable. */
export interface Band {
  readonly name: string;
  /** Follows the index in a cell's name, such as `.value`. */
  readonly field: string;
  /** Such as `__local int tile[12]`. */
  readonly declaration: string;
  readonly space: Space;
  readonly type: ScalarType;
  /** Set if its `float`s are stored in 16 bits. */
  readonly narrow?: NarrowFloat;
  /** How an element is named: by index, by the work-item that owns it, or not at all, as the only one. */
  readonly indexing: 'array' | 'workItem' | 'single';
  /** Elements outside 0 to `length` - 1 are out of bounds. */
  readonly length: number;
  /** The declared dimensions after the first. */
  readonly inner: readonly number[];
  /** Elements in each line of a two-dimensional tile. */
  readonly tileWidth?: number;
  /** The ids of the memories that it shows, in which element `i` is at byte `offset` + `i` × `stride`. */
  readonly memories: readonly number[];
  readonly offset: number;
  readonly stride: number;
  /** Whose copy of a private array it is. */
  readonly owner?: number;
  /** Its index among the watch's windows, if the GPU's values can be compared. */
  readonly window?: number;
}

export interface Row {
  readonly label: string;
  /** How many work-items wrote or compared. */
  readonly active: number;
  /** Strips of what the row reads that no earlier row shows, and strips of what it writes. */
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  /** Its outputs are its inputs, cell for cell, so the inputs need not be drawn. */
  readonly plainCopy: boolean;
  /** The snapshot that holds its values. */
  readonly snapshot?: number;
  /** No barrier parts it from a neighbouring stride, so only the simulator can show it. */
  readonly unordered: boolean;
  readonly costs: Costs;
}

/** A band as one row leaves it, or finds it. The arrays go by column. */
export interface Strip {
  readonly band: number;
  readonly row: number;
  /** The id of its first cell; the others count up from it. */
  readonly firstCell: number;
  /** NaN where the column stands for a work-item that wrote nothing. */
  readonly elements: readonly number[];
  /** Column `i` is what work-item `i` handled. */
  readonly byWorkItem: boolean;
  readonly values: readonly Scalar[];
  readonly states: readonly CellState[];
  /** Sums of `MARK`s. */
  readonly marks: Uint8Array;
  /** The write whose value the cell holds, or -1. */
  readonly writes: Int32Array;
}

/** `kept` is a cell that its work-item compared with another and left as it was. */
export type CellState = 'input' | 'active' | 'kept' | 'padding' | 'idle' | 'unwritten' | 'outside' | 'absent';

/** `lost` values reach no result, because they end in a cell that is `neverRead`. */
export const MARK = { unknown: 1, raced: 2, lost: 4, neverRead: 8 } as const;

export interface Write {
  readonly cell: number;
  readonly workItem: number;
  /** How many work-items wrote the cell in this row. `workItem` is the last. */
  readonly writers: number;
  readonly atomic: boolean;
  readonly line: number;
  /** The cells that it was computed from, and those that were only compared. */
  readonly sources: readonly number[];
  readonly tested: readonly number[];
  /** Those of them that it read too early or too late to get the value of the row above. */
  readonly untimely: readonly number[];
}

/** Under the model of `COST_MODEL`. */
export interface Costs {
  readonly active: number;
  readonly divergentWarps: number;
  readonly bankConflicts: number;
  readonly transactions: number;
  /** The work: operations that combine two values. `depth` is their longest chain since the group began. */
  readonly additions: number;
  readonly depth: number;
  /** The most atomics that want one cell. */
  readonly globalQueue: number;
  readonly localQueue: number;
}

export const COST_MODEL = { lanes: 32, banks: 32, bankBytes: 4, segmentBytes: 128 } as const;

export interface LaunchSummary {
  readonly kernel: string;
  readonly groupCount: number;
  readonly groupSize: number;
  /** Of the first few groups. */
  readonly groups: readonly { readonly reads: readonly Stretch[]; readonly writes: readonly Stretch[] }[];
}

/** The first and last element of a buffer that a group touched. */
export interface Stretch {
  readonly buffer: string;
  readonly first: number;
  readonly last: number;
  /** What the group left there, if it wrote only a few. */
  readonly values?: readonly string[];
}
