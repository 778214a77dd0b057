import type { Span } from '../base/diagnostic';
import { outlineOf } from '../ir/analysis/outline';
import type { Access, Machine } from '../simulator/observer';
import type { Sighting, Touch } from './cause';
import type { MarkedCell, Place } from './finding';
import { strideAt } from './stride';

export function sight(machine: Machine, lane: number): Sighting {
  return {
    launch: machine.launchIndex,
    kernel: machine.launch.kernel,
    group: machine.group,
    lane,
    statement: machine.statement,
    moment: machine.moment(),
    stride: strideAt(machine, lane),
  };
}

export function touch(machine: Machine, { kind, address, offsets }: Access, lane: number): Touch {
  // A spread is several times slower, which an endless loop of faults would feel.
  return Object.assign(sight(machine, lane), { kind, address, offset: offsets[lane] });
}

/** The statement, or the kernel's own call that leads to it. */
export function spanInKernel({ kernel, statement }: Sighting): Span {
  return (
    outlineOf(kernel)
      .around(statement)
      .find((outer) => outer.kind === 'block' && outer.callee) ?? statement
  ).span;
}

export function placeOf(
  { launch, group, moment, lane }: Sighting,
  cells: readonly MarkedCell[] = [],
  workItems: readonly number[] = [lane],
): Place {
  return { launch, group, moment, workItems, cells };
}

export function markOf(
  { address, offset, lane }: Pick<Touch, 'address' | 'offset' | 'lane'>,
  note?: string,
): MarkedCell {
  const { id, space } = address.memory;
  return { memory: id, offset, workItem: space === 'private' ? lane : undefined, note };
}
