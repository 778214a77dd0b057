import type { Statement } from '../ir/ir';
import type { Workload } from '../launch/workload';
import type { Watcher } from './observer';

/** What one run did with one buffer. */
export interface BufferTraffic {
  /** For each byte, the number in `statements` of the last to store it, from 1. Absent until something is stored. */
  storedBy?: Uint16Array;
  readonly statements: Statement[];
  isRead: boolean;
  /** A statement that read what the buffer held before the run. */
  firstContentsReadBy?: Statement;
}

/** `uses` is by buffer. */
export function watchBuffers({ buffers }: Workload): { uses: BufferTraffic[]; watcher: Watcher } {
  const uses = buffers.map((): BufferTraffic => ({ statements: [], isRead: false }));
  const watcher: Watcher = (machine) => ({
    access({ kind, storage, positions, size }, { ids, count }) {
      const use = uses.at(storage.id);
      if (!use) return;
      const { statement } = machine;
      if (kind === 'read' && use.firstContentsReadBy) return;
      const inside = ids.subarray(0, count).filter((lane) => positions[lane] >= 0);
      if (kind !== 'write') {
        use.isRead = true;
        if (inside.some((lane) => !use.storedBy?.[positions[lane]])) use.firstContentsReadBy ??= statement;
      }
      if (kind === 'read') return;
      use.storedBy ??= new Uint16Array(storage.size);
      const number = use.statements.indexOf(statement) + 1 || use.statements.push(statement);
      for (const lane of inside) use.storedBy.fill(number, positions[lane], positions[lane] + size);
    },
  });
  return { uses, watcher };
}
