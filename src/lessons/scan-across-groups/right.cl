int group_scan(int mine, __local int *tile) {
  uint id = get_local_id(0);
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = 1;
       stride < get_local_size(0); stride *= 2) {
    int left = 0;
    if (id >= stride) left = tile[id - stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= stride) tile[id] += left;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return tile[id];
}

__kernel void parts(__global const int *in,
                    __global int *out,
                    __global int *totals,
                    __local int *tile,
                    uint n) {
  uint i = get_global_id(0);
  int sum = group_scan(i < n ? in[i] : 0, tile);
  if (i < n) out[i] = sum;
  if (get_local_id(0) == get_local_size(0) - 1)
    totals[get_group_id(0)] = sum;
}

// One group, with a work-item for each total.
__kernel void carries(__global int *totals,
                      __local int *tile) {
  uint id = get_local_id(0);
  totals[id] = group_scan(totals[id], tile);
}

__kernel void spread(__global const int *totals,
                     __global int *out,
                     uint n) {
  uint i = get_global_id(0);
  uint group = get_group_id(0);
  if (group > 0 && i < n)
    out[i] += totals[group - 1];
}
