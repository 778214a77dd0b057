import { flowOf } from '../ir/analysis/flow';
import { foldIn } from '../ir/analysis/folding';
import { neutralOf, type Operation, operationNamed } from '../ir/operations';
import type { Host, HostNumber } from '../launch/host';
import { toHostNumber } from '../launch/numbers';
import type { Workload } from '../launch/workload';

/** What the workload reduces with: its check's operation, or else that of its last fold across work-items. */
export function operationOf({ host, launches }: Workload): Operation {
  if (host.check) return operationNamed(host.check.op) ?? 'sum';
  const folds = launches.flatMap(({ kernel }) => {
    const flow = flowOf(kernel);
    return flow.statements.filter(({ kind }) => kind !== 'assign').map((statement) => foldIn(flow, statement));
  });
  return folds.findLast(Boolean) ?? 'sum';
}

/** The host with one buffer filled with `value`, or else with the neutral element. */
export function withFilledBuffer(workload: Workload, buffer: number, value?: HostNumber): Host {
  const { name, type, length } = workload.buffers[buffer];
  const values = [value ?? toHostNumber(neutralOf(operationOf(workload), type))];
  const { host } = workload;
  return { ...host, buffers: { ...host.buffers, [name]: { type, length, values } } };
}
