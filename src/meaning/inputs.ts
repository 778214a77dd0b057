import { toNarrowBits } from '../base/narrow-float';
import { type Scalar, SIZE_OF, viewOf, WRITE } from '../base/scalar';
import { conversion } from '../ir/builtins/operators';
import type { Workload } from '../launch/workload';
import type { InputCell } from './trace/node';

/** The workload with other numbers in the series that `cell` is one of. Its `host` stays as it was. */
export function withSeries(workload: Workload, cell: InputCell, valueAt: (index: number) => Scalar): Workload {
  const buffer = workload.buffers[cell.buffer];
  const { stride, narrow } = cell;
  const type = narrow ? 'ushort' : cell.type;
  const initial = buffer.initial?.slice() ?? new Uint8Array(buffer.length * SIZE_OF[buffer.type]);
  const [view, convert] = [
    viewOf(initial),
    narrow ? (value: number) => toNarrowBits(narrow, value) : conversion('double', type),
  ];
  for (let index = 0, at = cell.offset % stride; at + SIZE_OF[type] <= initial.length; index++, at += stride)
    WRITE[type](view, at, convert(Number(valueAt(index))));
  return { ...workload, buffers: workload.buffers.with(cell.buffer, { ...buffer, initial }) };
}
