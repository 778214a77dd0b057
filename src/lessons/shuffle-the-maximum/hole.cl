__kernel void largest(__global const int *in,
                      __global int *out,
                      uint n) {
  __local int parts[32];
  uint i = get_global_id(0);
  uint lane = get_sub_group_local_id();
  uint warp = get_sub_group_id();
  int mine = i < n ? in[i] : INT_MIN;
  // TODO: get the group's maximum into work-item 0.

  if (get_local_id(0) == 0)
    out[get_group_id(0)] = mine;
}
