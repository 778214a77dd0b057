import type { NarrowFloat } from '../base/narrow-float';
import { type NumberType, type Scalar, SIZE_OF } from '../base/scalar';
import type { Terms } from '../base/terms';
import type { Kernel, Layout, Variable } from '../ir/ir';
import type { Host } from './host';

export type Triple = readonly [number, number, number];

/** A host file matched to a program, and checked against it and the limits: what either engine plays. */
export interface Workload {
  readonly host: Host;
  readonly terms: Terms;
  readonly buffers: readonly BoundBuffer[];
  readonly launches: readonly Launch[];
}

export interface BoundBuffer {
  readonly name: string;
  readonly type: NumberType;
  readonly length: number;
  /** Set if a kernel takes its `ushort`s as the bits of such floats. */
  readonly narrow?: NarrowFloat;
  /** Its first contents; undefined if the host never wrote it. */
  readonly initial?: Uint8Array;
  /** Set if the host wrote only so many of its cells. The rest of `initial` is zeros. */
  readonly writtenLength?: number;
}

export interface Launch {
  readonly kernel: Kernel;
  readonly dimensions: number;
  readonly localSize: Triple;
  readonly groupCount: Triple;
  /** By memory id. `buffer` indexes the workload's buffers; two memories may share one. */
  readonly memories: readonly { readonly bytes: number; readonly buffer?: number }[];
  readonly values: ReadonlyMap<Variable, Scalar>;
}

/** That of a buffer whose cells are only what its host type says. */
export function plainLayout(type: NumberType): Layout {
  return { name: type, size: SIZE_OF[type], fields: [{ path: '', offset: 0, type }] };
}

export function volume([x, y, z]: Triple): number {
  return x * y * z;
}

export function workItemsOf(launches: readonly Launch[]): number {
  return launches.reduce((sum, { localSize, groupCount }) => sum + volume(localSize) * volume(groupCount), 0);
}

/** Work-items and groups are numbered with x running fastest. */
export function coordinatesOf(linear: number, [x, y]: Triple): Triple {
  return [linear % x, Math.floor(linear / x) % y, Math.floor(linear / (x * y))];
}

/** What a traced run copies, at each group-wide source barrier that the group passes and once more at its end. */
export interface Watch {
  readonly launch: number;
  readonly group: number;
  /** Stretches of local or global memory, by memory id. */
  readonly windows: readonly { readonly memory: number; readonly offset: number; readonly bytes: number }[];
  /** Later snapshots are dropped. */
  readonly most: number;
}

/** The bytes of each of a watch's windows, laid out as the kernel sees them. */
export type Snapshot = readonly Uint8Array[];
