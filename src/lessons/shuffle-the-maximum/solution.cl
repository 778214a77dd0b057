int sub_group_max(int mine) {
  for (uint stride = get_sub_group_size() / 2;
       stride > 0; stride /= 2)
    mine = max(mine,
               sub_group_shuffle_down(mine, stride));
  return mine;
}

__kernel void largest(__global const int *in,
                      __global int *out,
                      uint n) {
  __local int parts[32];
  uint i = get_global_id(0);
  uint lane = get_sub_group_local_id();
  uint warp = get_sub_group_id();
  int mine = i < n ? in[i] : INT_MIN;
  mine = sub_group_max(mine);
  if (lane == 0) parts[warp] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (warp == 0) {
    bool has_part = lane < get_num_sub_groups();
    mine = sub_group_max(has_part ? parts[lane] : INT_MIN);
  }
  if (get_local_id(0) == 0)
    out[get_group_id(0)] = mine;
}
