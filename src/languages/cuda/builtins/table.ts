import { type Builtin, plainRow } from '../../c/builtin';
import { DATA_ROWS } from './data';
import { INDEX_ROWS } from './indices';
import { INTRINSIC_ROWS } from './intrinsics';
import { CUDA_MATHS_ROWS } from './maths';
import { NARROW_ROWS } from './narrow-floats';

export const CUDA_BUILTINS: readonly Builtin[] = [
  ...INDEX_ROWS,
  ...CUDA_MATHS_ROWS,
  ...INTRINSIC_ROWS,
  ...NARROW_ROWS,
  ...DATA_ROWS,
  plainRow('void __syncthreads()', 'Waits until every thread of the block is here; other blocks do not wait.', {
    kind: 'barrier',
    scope: 'group',
  }),
];

const BY_NAME = new Map(CUDA_BUILTINS.map((builtin) => [builtin.name, builtin]));

export function findCudaBuiltin(name: string): Builtin | undefined {
  return BY_NAME.get(name);
}
