#define BINS 4

__kernel void histogram(__global const uint *keys,
                        __global uint *bins,
                        uint n) {
  __local uint own[BINS];
  uint id = get_local_id(0);

  uint i = get_global_id(0);
  if (i < n)
    atomic_inc(&own[keys[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (id < BINS)
    atomic_add(&bins[id], own[id]);
}
