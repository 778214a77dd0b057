kernel void difference(global const double *after, global const double *before, global double *change, uint count) {
  size_t at = get_global_id(0);
  if (at < count)
    change[at] = after[at] - before[at];
}
