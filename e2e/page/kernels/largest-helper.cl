void keep_largest(local float *best) {
  uint me = get_local_id(0);
  for (uint gap = get_local_size(0) / 2; gap > 32; gap /= 2) {
    if (me < gap) best[me] = fmax(best[me], best[me + gap]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me < 32) {
    best[me] = fmax(best[me], best[me + 32]);
    best[me] = fmax(best[me], best[me + 16]);
    best[me] = fmax(best[me], best[me + 8]);
    best[me] = fmax(best[me], best[me + 4]);
    best[me] = fmax(best[me], best[me + 2]);
    best[me] = fmax(best[me], best[me + 1]);
  }
}
