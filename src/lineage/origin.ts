import type { Scalar, ScalarType } from '../base/scalar';
import type { Address, Statement, Variable } from '../ir/ir';
import type { Moment } from '../simulator/observer';

/** Where one value came from. Origins form a graph without cycles, each pointing at older ones. */
export type Origin = Initial | Unknown | Written;

/** A cell of a buffer as the host, or a group that was not recorded, left it. There is one for each cell read. */
export interface Initial {
  readonly kind: 'initial';
  readonly buffer: number;
  readonly offset: number;
  readonly type: ScalarType;
  readonly value: Scalar;
}

/** Read from a variable or cell that nobody had written, or from outside its memory. */
export interface Unknown {
  readonly kind: 'unwritten' | 'outside';
  readonly variable?: Variable;
  readonly address?: Address;
  readonly offset?: number;
}

/** One work-item's assignment, store, atomic or collective. */
export interface Written {
  readonly kind: 'written';
  /** Counts up in the order of execution. */
  readonly serial: number;
  readonly statement: Statement;
  readonly launch: number;
  readonly group: number;
  readonly lane: number;
  /** Shared by the lanes that ran the statement together. */
  readonly moment: Moment;
  /** Either a variable, or an address with the byte `offset` in its memory. */
  readonly variable?: Variable;
  readonly address?: Address;
  readonly offset: number;
  readonly type: ScalarType;
  readonly value: Scalar;
  /**
   * The values that it was computed from, once for each use, in source order, and through any temporaries. Indices,
   * constants, arguments and the arm of a `?:` that was not taken are left out, so padding has none.
   */
  readonly operands: readonly Origin[];
  /** Values from memory that were only tested, by a `?:` in the statement or an `if` around it. */
  readonly tested: readonly Origin[];
  /** Values from memory that chose its cell, as an input chooses its bin. */
  readonly pickers: readonly Origin[];
  /** Whether a value read from memory flowed into it, however long ago. */
  readonly fromMemory: boolean;
}
