kernel void head_count() {
  int seat = get_local_id(1) * get_local_size(0) + get_local_id(0);
  int present[64];
  present[seat] = 1;
  int heads = work_group_reduce_add(present[seat]);
  printf("heads=%d\n", heads);
}
