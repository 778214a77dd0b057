#define BINS 12

__kernel void histogram(__global const uint *keys,
                        __global uint *bins,
                        uint n) {
  __local uint own[BINS];
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  // TODO: count in own, and add that to bins.

  uint i = get_global_id(0);
  if (i < n)
    atomic_inc(&bins[keys[i]]);
}
