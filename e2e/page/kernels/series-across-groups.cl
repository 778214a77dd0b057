kernel void inverse_squares(global float *partials, global float *total, int terms_per_group) {
  local float lanes[TEAM];
  int me = get_local_id(0), team = get_group_id(0);
  lanes[me] = 0;
  for (int t = me; t < terms_per_group; t += TEAM) {
    float k = team * terms_per_group + t + 1;
    lanes[me] += 1 / (k * k);
  }
  for (int gap = TEAM / 2; gap > 0; gap /= 2) {
    if (me < gap) lanes[me] += lanes[me + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) {
    partials[team] = lanes[0];
    for (int gap = get_num_groups(0) / 2; gap > 0; gap /= 2) {
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (team < gap) partials[team] += partials[team + gap];
    }
    if (team == 0) *total = partials[0];
  }
}
