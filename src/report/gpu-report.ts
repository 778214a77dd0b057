import type { GpuRun } from '../gpu/run';
import { judge } from '../meaning/check';
import { compareEngines } from './agreement';
import type { Analysis } from './analysis';

/** Why the experiment must be kept from the GPU, if it must. */
export function gpuObstacle({ prepared, examination }: Analysis): string | undefined {
  if (!prepared || !examination) return 'Only a kernel that the simulator has finished goes to the GPU.';
  const { terms } = prepared.workload;
  const divergent = examination.findings.some(({ kind }) => kind === 'divergent-barrier');
  return divergent
    ? `A barrier that only some ${terms.workItem}s reach can hang a GPU, so WebGPU forbids it.`
    : undefined;
}

export function withoutGpu(analysis: Analysis, reason: string): Analysis {
  return { ...analysis, report: { ...analysis.report, gpu: { ran: false, reason } } };
}

/** Makes the GPU's buffers and printed text the report's, and says how they compare with the simulator's. */
export function withGpuRun(analysis: Analysis, run: GpuRun, adapter: string): Analysis {
  const { prepared, examination, report } = analysis;
  if (!prepared || !examination) throw new Error('The GPU ran what the simulator had not');
  const { simulation, findings } = examination;
  // A GPU cannot say which cells were written.
  const buffers = simulation.buffers.map((buffer, index) => ({ ...buffer, bytes: run.buffers[index] }));
  const verdict = judge(prepared.workload, buffers);
  const lucky = verdict !== undefined && verdict.outcome !== 'wrong' && findings.some(({ kind }) => kind === 'race');
  const gpu = { ran: true as const, adapter, verdict, lucky, ...compareEngines(prepared.workload, simulation, run) };
  return { ...analysis, report: { ...report, engine: 'gpu', buffers, printed: run.printed, gpu } };
}
