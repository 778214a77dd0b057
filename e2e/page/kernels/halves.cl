kernel void halves(global const int *values, global int *sums, local int *pool) {
  uint me = get_local_id(0);
  pool[me] = values[get_global_id(0)];
  for (uint gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap) pool[me] += pool[me + gap];
  }
  if (me == 0) sums[get_group_id(0)] = pool[0];
}
