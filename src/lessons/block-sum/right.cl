int sub_group_sum(int mine) {
  for (uint stride = get_sub_group_size() / 2;
       stride > 0; stride /= 2)
    mine += sub_group_shuffle_down(mine, stride);
  return mine;
}

__kernel void sum(__global const int *in,
                  __global int *out,
                  uint n) {
  __local int parts[32];
  uint i = get_global_id(0);
  uint lane = get_sub_group_local_id();
  uint warp = get_sub_group_id();
  int mine = sub_group_sum(i < n ? in[i] : 0);
  if (lane == 0) parts[warp] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (warp == 0) {
    bool has_part = lane < get_num_sub_groups();
    mine = sub_group_sum(has_part ? parts[lane] : 0);
    if (lane == 0) out[get_group_id(0)] = mine;
  }
}
