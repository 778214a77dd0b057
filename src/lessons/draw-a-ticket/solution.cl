int group_sum(int mine, __local int *tile) {
  uint id = get_local_id(0);
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return id == 0 ? tile[0] : 0;
}

__kernel void sum(__global const int *in,
                  volatile __global int *partial,
                  __global uint *finished,
                  __global int *total,
                  __local int *tile,
                  uint n) {
  __local int is_last;
  uint id = get_local_id(0);
  uint i = get_global_id(0);
  uint groups = get_num_groups(0);
  int mine = group_sum(i < n ? in[i] : 0, tile);
  if (id == 0) {
    partial[get_group_id(0)] = mine;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    is_last = atomic_inc(finished) == groups - 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (is_last) {
    mine = 0;
    for (uint g = id; g < groups;
         g += get_local_size(0))
      mine += partial[g];
    mine = group_sum(mine, tile);
    if (id == 0) total[0] = mine;
  }
}
