__global__ void sum(const int *in,
                    int *out,
                    unsigned n) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  tile[id] = i < n ? in[i] : 0;
  __syncthreads();

  // TODO: add up the tile, into tile[0].

  if (id == 0) out[blockIdx.x] = tile[0];
}
