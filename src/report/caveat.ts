import { listed } from '../findings/words';
import { releasesOf } from '../ir/analysis/heeded';
import { outlineOf } from '../ir/analysis/outline';
import type { Kernel } from '../ir/ir';
import type { Workload } from '../launch/workload';

/** What the source promises and WGSL does not, to be said beside the GPU's result. */
export function gpuCaveat({ launches }: Workload): string | undefined {
  const releases = launches.flatMap(({ kernel }) => (sharesPlainly(kernel) ? releasesOf(kernel) : []));
  const lines = [...new Set(releases.map(({ span }) => span.line))].sort((a, b) => a - b);
  if (lines.length === 0) return undefined;
  const where = `line${lines.length === 1 ? '' : 's'} ${listed(lines)}`;
  return `WGSL has only relaxed atomics and no fence, so the GPU was not promised the order asked for on ${where}. If the kernel relies on it, the GPU's result may vary and the simulator's is the one to trust.`;
}

/** Whether it has an ordinary write that another work-item could be handed. */
function sharesPlainly(kernel: Kernel): boolean {
  return outlineOf(kernel).statements.some(
    (statement) => statement.kind === 'store' && statement.address.memory.space !== 'private',
  );
}
