import { volume } from '../launch/workload';
import type { GpuPlan } from '../wgsl/gpu-plan';
import { GpuRefusal } from '../wgsl/refusal';
import { paddedSize } from './buffers';
import type { GpuLimits } from './session';

/** Throws `GpuRefusal`, naming the first limit that the plan passes. */
export function checkLimits({ buffers, dispatches }: GpuPlan, limits: GpuLimits): void {
  const largest = Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize);
  for (const { name, bytes } of buffers) check(name, paddedSize(bytes), 'bytes in one buffer', largest);

  const sides = [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ];
  for (const { kernel, terms, groupSize, workgroupBytes, bindings } of dispatches) {
    check(
      kernel,
      volume(groupSize),
      `${terms.workItem}s in a ${terms.group}`,
      limits.maxComputeInvocationsPerWorkgroup,
    );
    for (const [i, side] of groupSize.entries())
      check(kernel, side, `${terms.workItem}s along a ${terms.group}'s dimension ${i}`, sides[i]);
    check(kernel, workgroupBytes, `bytes of ${terms.local} memory`, limits.maxComputeWorkgroupStorageSize);
    const stored = bindings.filter(({ kind }) => kind !== 'arguments');
    check(kernel, stored.length, 'buffers at once', limits.maxStorageBuffersPerShaderStage);
    for (const each of stored)
      if (each.kind === 'log') check(kernel, each.words * 4, 'bytes for its snapshots', largest);
  }
}

function check(name: string, needed: number, what: string, most: number): void {
  if (needed <= most) return;
  throw new GpuRefusal(
    `\`${name}\` needs ${needed.toLocaleString('en')} ${what}, and this GPU allows ${most.toLocaleString('en')}.`,
  );
}
