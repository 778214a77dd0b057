__global__ void scan(const int *in, int *out) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  tile[id] = in[id];
  __syncthreads();

  // TODO: out[id] is the sum of the inputs before id.

  out[id] = tile[id];
}
