__kernel void scan(__global const int *in,
                   __global int *out,
                   __local int *tile) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  tile[id] = in[id];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = 1;
       stride < size; stride *= 2) {
    if (id >= stride)
      tile[id] += tile[id - stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[id] = tile[id];
}
