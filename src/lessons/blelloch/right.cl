__kernel void scan(__global const int *in,
                   __global int *out,
                   __local int *tile) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  tile[id] = in[id];
  barrier(CLK_LOCAL_MEM_FENCE);

  // Up: a tree of sums.
  for (uint stride = 1;
       stride < size; stride *= 2) {
    uint cell = 2 * stride * (id + 1) - 1;
    if (cell < size)
      tile[cell] += tile[cell - stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) tile[size - 1] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Down: each cell learns what lies before it.
  for (uint stride = size / 2;
       stride > 0; stride /= 2) {
    uint cell = 2 * stride * (id + 1) - 1;
    if (cell < size) {
      int left = tile[cell - stride];
      tile[cell - stride] = tile[cell];
      tile[cell] += left;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[id] = tile[id];
}
