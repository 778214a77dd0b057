__global__ void scan(const int *in, int *out) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  tile[id] = in[id];
  __syncthreads();

  for (unsigned stride = 1;
       stride < size; stride *= 2) {
    int left = 0;
    if (id >= stride) left = tile[id - stride];
    __syncthreads();
    if (id >= stride) tile[id] += left;
    __syncthreads();
  }
  out[id] = id > 0 ? tile[id - 1] : 0;
}
