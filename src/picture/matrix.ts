import { SIZE_OF } from '../base/scalar';
import { flowOf } from '../ir/analysis/flow';
import { indicesOf } from '../ir/walk';
import type { Workload } from '../launch/workload';

/** The cells in each row of a buffer that is a matrix: the host says so, or an index is `row * width + column`. */
export function rowWidthOf({ host, buffers, launches }: Workload, buffer: number): number | undefined {
  const { name, length, type } = buffers[buffer];
  const { shape } = host.buffers[name];
  if (shape) return shape.length > 1 ? shape.at(-1) : undefined;
  const widths = launches.flatMap(({ kernel, memories, values }) => {
    const flow = flowOf(kernel);
    return flow.touches.flatMap(({ address }) => {
      if (memories[address.memory.id].buffer !== buffer) return [];
      const parts = [...flow.partsOf(indicesOf(address), ({ kind }) => kind !== 'load')];
      const factors = parts.flatMap((part) =>
        part.kind === 'binary' && part.operator === '*' ? [part.left, part.right] : [],
      );
      return factors
        .map((factor) => flow.resolve(factor))
        .map((factor) => (factor.kind === 'variable' ? Number(values.get(factor.variable)) : 0))
        .filter((width) => width > 1)
        .map((width) => (width * address.memory.element.size) / SIZE_OF[type]);
    });
  });
  const fitting = widths.filter((width) => width < length && length % width === 0);
  return fitting.length > 0 ? Math.min(...fitting) : undefined;
}
