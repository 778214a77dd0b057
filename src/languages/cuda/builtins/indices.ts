/** Where a thread stands in its grid. */
import { capitalised } from '../../../base/capitalised';
import type { WorkItemQuery } from '../../../ir/builtins/builtin';
import { composed } from '../../../ir/builtins/compose';
import { inEachDimension, linearId } from '../../../ir/builtins/work-item';
import { type Builtin, plainRow, renamed } from '../../c/builtin';
import { LANE_NAMES } from '../vector-types';

function coordinates(name: string, query: WorkItemQuery, summary: string): Builtin[] {
  const whole = composed((c) => inEachDimension(c, query));
  const axes = LANE_NAMES.slice(0, 3).map((axis, at) =>
    plainRow(
      `uint ${name}.${axis}()`,
      summary,
      composed((c) => [c.workItem(query, c.constant('uint', at))]),
    ),
  );
  return [plainRow(`uint3 ${name}()`, summary, whole), ...axes].map((row) => ({ ...row, isVariable: true }));
}

export const INDEX_ROWS: readonly Builtin[] = [
  ...coordinates('threadIdx', 'localId', 'This thread’s position in its block.'),
  ...coordinates('blockIdx', 'groupId', 'The position of this thread’s block in the grid.'),
  ...coordinates('blockDim', 'localSize', 'How many threads a block has.'),
  ...coordinates('gridDim', 'groupCount', 'How many blocks the grid has.'),
];

/** For cooperative groups. One call for all the axes does not make the kernel one of three dimensions. */
export const RANK_ROWS: readonly Builtin[] = [
  plainRow(
    'uint __thread_rank()',
    'This thread’s position in its block, as one number.',
    composed((c) => [c.workItem('localLinearId')]),
  ),
  plainRow(
    'uint __block_rank()',
    'The position of this thread’s block in the grid, as one number.',
    composed((c) => [linearId(c, inEachDimension(c, 'groupId'), 'groupCount')]),
  ),
];

/** `hipThreadIdx_x` is `threadIdx.x`. */
export const HIP_INDEX_ROWS: readonly Builtin[] = INDEX_ROWS.filter(({ name }) => name.includes('.')).map((row) =>
  renamed(row, `hip${capitalised(row.name).replace('.', '_')}`),
);
