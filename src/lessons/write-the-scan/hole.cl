__kernel void scan(__global const int *in,
                   __global int *out,
                   __local int *tile) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  tile[id] = in[id];
  barrier(CLK_LOCAL_MEM_FENCE);

  // TODO: out[id] is the sum of the inputs before id.

  out[id] = tile[id];
}
