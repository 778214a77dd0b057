__kernel void row_maxima(__global const float *in,
                         __global float *out,
                         __local float *tile,
                         uint columns) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  uint start = get_group_id(0) * columns;
  // TODO: leave this row's maximum in tile[0].
  if (id == 0) tile[0] = in[start];

  if (id == 0) out[get_group_id(0)] = tile[0];
}
