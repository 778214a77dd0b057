float group_max(float mine, __local float *tile) {
  uint id = get_local_id(0);
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] = fmax(tile[id], tile[id + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float all = tile[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
}

float group_sum(float mine, __local float *tile) {
  uint id = get_local_id(0);
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = get_local_size(0) / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float all = tile[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return all;
}

__kernel void softmax(__global const float *in,
                      __global float *out,
                      __local float *tile,
                      uint columns) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  uint start = get_group_id(0) * columns;
  float top = -INFINITY;
  for (uint c = id; c < columns; c += size)
    top = fmax(top, in[start + c]);
  top = group_max(top, tile);

  float sum = 0;
  for (uint c = id; c < columns; c += size)
    sum += exp(in[start + c] - top);
  sum = group_sum(sum, tile);

  for (uint c = id; c < columns; c += size)
    out[start + c] = exp(in[start + c] - top) / sum;
}
