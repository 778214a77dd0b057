__global__ void sum(const int *in,
                    int *out,
                    unsigned n) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  tile[id] = i < n ? in[i] : 0;
  __syncthreads();

  unsigned live = blockDim.x;
  while (live > 1) {
    unsigned stride = (live + 1) / 2;
    if (id + stride < live)
      tile[id] += tile[id + stride];
    __syncthreads();
    live = stride;
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
