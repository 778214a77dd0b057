kernel void head_count() {
  int seat = get_local_id(1) * get_local_size(0) + get_local_id(0);
  int present[64];
  present[seat] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = 32; gap > 0; gap /= 2) {
    if (seat < gap) present[seat] += present[seat + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (seat == 0) printf("heads=%d\n", present[0]);
}
