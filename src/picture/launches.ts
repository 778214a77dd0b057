/** Which stretch of each buffer the first groups of every launch read and write. */
import { formatCell } from '../base/narrow-float';
import { READ, SIZE_OF } from '../base/scalar';
import { volume, type Workload } from '../launch/workload';
import type { Storage, Watcher } from '../simulator/observer';
import type { LaunchSummary, Stretch } from './picture';

export const SUMMARISED_GROUPS = 16;
const MOST_VALUES = 4;

interface Extent {
  first: number;
  last: number;
}

export function summariseLaunches(workload: Workload): { watcher: Watcher; summaries: LaunchSummary[] } {
  const groups = workload.launches.map((): LaunchSummary['groups'][number][] => []);
  const summaries = workload.launches.map(({ kernel, groupCount, localSize }, launch) => ({
    kernel: kernel.name,
    groupCount: volume(groupCount),
    groupSize: volume(localSize),
    groups: groups[launch],
  }));

  function stretchOf([storage, extent]: [Storage, Extent], withValues: boolean): Stretch {
    const { name, type } = workload.buffers[storage.id];
    const size = SIZE_OF[type];
    const [first, last] = [Math.floor(extent.first / size), Math.floor(extent.last / size)];
    if (!withValues || last - first >= MOST_VALUES) return { buffer: name, first, last };
    const values = Array.from({ length: last - first + 1 }, (_, i) => READ[type](storage.view, (first + i) * size));
    return {
      buffer: name,
      first,
      last,
      values: values.map((value) => formatCell(value, workload.buffers[storage.id])),
    };
  }

  const watcher: Watcher = (machine) => {
    const reads = new Map<Storage, Extent>();
    const writes = new Map<Storage, Extent>();
    return {
      access({ kind, storage, positions, size }, { ids, count }) {
        if (machine.group >= SUMMARISED_GROUPS || storage.id >= workload.buffers.length) return;
        const extents = kind === 'read' ? reads : writes;
        const extent = extents.get(storage) ?? { first: Number.POSITIVE_INFINITY, last: -1 };
        for (let i = 0; i < count; i++) {
          const position = positions[ids[i]];
          if (position < 0) continue;
          extent.first = Math.min(extent.first, position);
          extent.last = Math.max(extent.last, position + size - 1);
        }
        if (extent.last >= 0) extents.set(storage, extent);
      },
      endGroup() {
        if (machine.group >= SUMMARISED_GROUPS) return;
        groups[machine.launchIndex][machine.group] = {
          reads: [...reads].map((entry) => stretchOf(entry, false)),
          writes: [...writes].map((entry) => stretchOf(entry, true)),
        };
        reads.clear();
        writes.clear();
      },
    };
  };
  return { watcher, summaries };
}
