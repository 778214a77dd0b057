kernel void hottest(global const float *readings, global float *peaks, local float *pool, uint count) {
  uint me = get_local_id(0);
  pool[me] = get_global_id(0) < count ? readings[get_global_id(0)] : FILLER;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    if (me < gap) pool[me] = PICK(pool[me], pool[me + gap]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) peaks[get_group_id(0)] = pool[0];
}
