kernel void difference(global const double *after, global const double *before, global double *change, uint count) {
  for (size_t at = get_global_id(0); at < count; at += get_global_size(0))
    change[at] = after[at] - before[at];
}
