__kernel void histogram(__global const uint *keys,
                        __global uint *bins,
                        uint n) {
  uint i = get_global_id(0);
  if (i < n)
    atomic_inc(&bins[keys[i]]);
}
