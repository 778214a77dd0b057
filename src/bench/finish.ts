import type { NumberType } from '../base/scalar';
import { type Operation, operationNamed } from '../ir/operations';
import type { CheckOperation, HostArgument } from '../launch/host';
import { neutralFor } from '../launch/neutral';
import { callOf, GROUP_SIZE, groupsFor, type Job, type JobCall, type JobCode } from './job';
import FINISH from './kernels/finish.cl?raw';

/** Cells that hold partial results, or for `argmin` and `argmax` indices into `input`. */
export interface Partials {
  readonly op: CheckOperation;
  readonly buffer: string;
  readonly count: number;
  readonly input: string;
}

/** One group folds up to this many cells sooner than two launches do. */
const MOST_FOR_ONE_GROUP = 4096;

/** Adds to `calls` what folds the partial results, and gives the buffer that then starts with the final value. */
export function finish(job: Job, calls: JobCall[], { op, buffer, count, input }: Partials): string {
  const isIndexed = op === 'argmin' || op === 'argmax';
  if (count === 1 && !isIndexed) return buffer;
  const { type } = job.buffer(isIndexed ? input : buffer);
  const groups = count <= MOST_FOR_ONE_GROUP ? 1 : groupsFor(count / 4);
  const folded = job.add('folded', type, groups);
  const operation = operationNamed(op) ?? 'sum';
  const neutral = neutralFor(op, type);
  job.fill(folded, { values: [neutral], last: neutral });

  const data = isIndexed ? [{ buffer: input }, { uint: job.buffer(input).length }] : [];
  const code = codeFor(operation, type, isIndexed ? job.buffer(buffer).type : undefined);
  // A single index is the final value already, and is only looked up to be verified.
  (count === 1 ? job.inspect : calls).push(
    callOf(code, 'finish', groups, [
      { buffer },
      ...data,
      { buffer: folded },
      { uint: count },
      { [type]: neutral } as HostArgument,
    ]),
  );
  return finish(job, calls, { op: operation as CheckOperation, buffer: folded, count: groups, input });
}

function codeFor(operation: Operation, type: NumberType, index?: NumberType): JobCode {
  const defines = {
    T: type,
    GROUP_SIZE: String(GROUP_SIZE),
    [operation.toUpperCase()]: '1',
    ...(index && { INDEX: index }),
  };
  return { source: FINISH, defines };
}
