#define BINS 12

__kernel void histogram(__global const uint *keys,
                        __global uint *bins,
                        uint n) {
  __local uint own[BINS];
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  for (uint b = id; b < BINS; b += size)
    own[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = get_global_id(0); i < n;
       i += get_global_size(0))
    atomic_inc(&own[keys[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint b = id; b < BINS; b += size)
    atomic_add(&bins[b], own[b]);
}
