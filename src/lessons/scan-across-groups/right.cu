__device__ int block_scan(int mine, int *tile) {
  unsigned id = threadIdx.x;
  tile[id] = mine;
  __syncthreads();
  for (unsigned stride = 1;
       stride < blockDim.x; stride *= 2) {
    int left = 0;
    if (id >= stride) left = tile[id - stride];
    __syncthreads();
    if (id >= stride) tile[id] += left;
    __syncthreads();
  }
  return tile[id];
}

__global__ void parts(const int *in,
                      int *out,
                      int *totals,
                      unsigned n) {
  extern __shared__ int tile[];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = block_scan(i < n ? in[i] : 0, tile);
  if (i < n) out[i] = sum;
  if (threadIdx.x == blockDim.x - 1)
    totals[blockIdx.x] = sum;
}

// One block, with a thread for each total.
__global__ void carries(int *totals) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  totals[id] = block_scan(totals[id], tile);
}

__global__ void spread(const int *totals,
                       int *out,
                       unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned block = blockIdx.x;
  if (block > 0 && i < n)
    out[i] += totals[block - 1];
}
