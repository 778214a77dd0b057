#define FILLER INFINITY
#define PICK min

kernel void coldest(global float *readings, local float *pool) {
  uint me = get_local_id(0);
  if (get_global_id(0) < {{ reading_count }}) {
    pool[me] = readings[get_global_id(0)];
  } else {
    pool[me] = FILLER;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
    if (me < gap) {
      pool[me] = PICK(pool[me], pool[me + gap]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  readings[get_group_id(0)] = pool[0];
}
