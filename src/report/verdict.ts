import { overallVerdict, verdictsOf } from '../verdict/verdict';
import type { Analysis } from './analysis';

export function withVerdict(analysis: Analysis): Analysis {
  const { prepared, examination, reference, report } = analysis;
  if (!prepared || !examination) return analysis;
  const kernels = verdictsOf({ workload: prepared.workload, examination, findings: report.findings, reference });
  return { ...analysis, report: { ...report, kernels, verdict: overallVerdict(kernels) } };
}
