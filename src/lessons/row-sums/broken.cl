__kernel void row_sums(__global const float *in,
                       __global float *out,
                       __local float *tile,
                       uint columns) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  uint start = get_group_id(0) * columns;
  float mine = 0;
  if (id < columns)
    mine += in[start + id];
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = size / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) out[get_group_id(0)] = tile[0];
}
