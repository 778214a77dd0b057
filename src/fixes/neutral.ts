import { lastFoldIn } from '../ir/analysis/folding';
import { neutralOf, type Operation, operationNamed } from '../ir/operations';
import type { Host, HostNumber } from '../launch/host';
import { toHostNumber } from '../launch/numbers';
import type { Workload } from '../launch/workload';
import { meaningOf } from '../meaning/meaning';
import type { Scene } from './candidate';

/** What the workload reduces with. A faulty kernel may compute nothing, and then its code tells. */
export function operationOf(workload: Workload): Operation {
  const { host, launches } = workload;
  return (
    operationNamed(host.check?.op) ??
    meaningOf(workload).operation ??
    lastFoldIn(launches.map(({ kernel }) => kernel)) ??
    'sum'
  );
}

export function paddingOf({ padAs, workload }: Scene): Operation {
  return padAs ?? operationOf(workload);
}

/** The host with one buffer filled with `value`, or else with the neutral element. */
export function withFilledBuffer(workload: Workload, buffer: number, value?: HostNumber): Host {
  const { name, type, length } = workload.buffers[buffer];
  const values = [value ?? toHostNumber(neutralOf(operationOf(workload), type))];
  const { host } = workload;
  const { expected } = host.buffers[name];
  return { ...host, buffers: { ...host.buffers, [name]: { type, length, values, ...(expected && { expected }) } } };
}
