/** A kernel is timed in large groups on inputs of ours, where a fault of its own launch may not show. */
import { stagesOf } from '../api';
import type { Experiment } from '../experiment/experiment';
import type { Contender } from './contender';

export async function ownFaultOf(experiment: Experiment): Promise<string | undefined> {
  for await (const { report } of stagesOf(experiment, { isAlone: true })) {
    if (!report.verdict) continue;
    const [finding] = report.findings;
    return finding && `The simulator finds a fault at its own launch. ${finding.title}`;
  }
  return undefined;
}

export function withFault(contender: Contender, fault: string | undefined): Contender {
  return { ...contender, fault: contender.fault ?? fault };
}
