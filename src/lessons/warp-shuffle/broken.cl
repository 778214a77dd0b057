__kernel void sum(__global const int *in,
                  __global int *out,
                  uint n) {
  uint i = get_global_id(0);
  if (i >= n) return;
  int mine = in[i];

  for (uint stride = get_sub_group_size() / 2;
       stride > 0; stride /= 2)
    mine += sub_group_shuffle_down(mine, stride);
  if (get_local_id(0) == 0)
    out[get_group_id(0)] = mine;
}
