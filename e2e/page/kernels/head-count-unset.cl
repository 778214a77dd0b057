kernel void head_count() {
  int seat = get_local_id(1) * get_local_size(0) + get_local_id(0);
  local int present[64];
  int heads;
  present[seat] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = 32; gap > 1; gap /= 2) {
    if (seat < gap) present[seat] += present[seat + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (seat == 0) heads = present[0] + present[1];
  printf("heads=%d\n", heads);
}
