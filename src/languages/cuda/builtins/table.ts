import type { Dialect } from '../../c/dialect';
import type { Device } from '../device';
import { DATA_ROWS } from './data';
import { HIP_INDEX_ROWS, INDEX_ROWS, RANK_ROWS } from './indices';
import { INTRINSIC_ROWS } from './intrinsics';
import { CUDA_MATHS_ROWS } from './maths';
import { CUDA_MEMORY_ROWS } from './memory';
import { NARROW_ROWS } from './narrow-floats';
import { warpRows } from './warp';

export function builtinsOf(device: Device): Pick<Dialect, 'builtins' | 'findBuiltin'> {
  const builtins = [
    ...INDEX_ROWS,
    ...(device.isHip ? HIP_INDEX_ROWS : []),
    // The memory model orders at most 32 lanes by a mask.
    ...CUDA_MEMORY_ROWS.filter(({ name }) => device.warpSize === 32 || name !== '__syncwarp'),
    ...warpRows(device),
    ...CUDA_MATHS_ROWS,
    ...INTRINSIC_ROWS,
    ...NARROW_ROWS,
    ...DATA_ROWS,
  ];
  const byName = new Map([...builtins, ...RANK_ROWS].map((builtin) => [builtin.name, builtin]));
  return { builtins, findBuiltin: (name) => byName.get(name) };
}
