import { UserError } from '../base/diagnostic';
import { grammarOf } from '../languages/tell';
import type { Analysis } from '../report/analysis';
import { gpuObstacle } from '../report/gpu-report';
import { GpuRefusal } from '../wgsl/refusal';
import { cudaProgram, openClHost } from './hosts';
import { webGpuPage } from './page';
import { subjectOf } from './subject';
import { EXPORT_TARGETS, type ExportTarget } from './targets';

const WRITERS = { opencl: openClHost, cuda: cudaProgram, webgpu: webGpuPage };

/** The text of a program that needs no Stridewise. Throws a `UserError` or a `GpuRefusal` if there can be none. */
export function exportProgram(analysis: Analysis, target: ExportTarget): string {
  const { id, title } = grammarOf(analysis.experiment);
  if (target !== 'webgpu' && target !== id) {
    const [own, page, asked] = [id, 'webgpu' as const, target].map((each) => EXPORT_TARGETS[each].noun);
    throw new UserError(`This source is ${title}, so it can become ${own} or ${page}, but not ${asked}.`);
  }
  const subject = subjectOf(analysis);
  const obstacle = target === 'webgpu' && gpuObstacle(analysis);
  if (obstacle) throw new GpuRefusal(obstacle);
  return WRITERS[target](subject);
}
