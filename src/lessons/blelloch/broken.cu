__global__ void scan(const int *in, int *out) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  tile[id] = in[id];
  __syncthreads();

  // Up: a tree of sums.
  for (unsigned stride = 1;
       stride < size; stride *= 2) {
    unsigned cell = 2 * stride * (id + 1) - 1;
    if (cell < size)
      tile[cell] += tile[cell - stride];
    __syncthreads();
  }

  // Down: each cell learns what lies before it.
  for (unsigned stride = size / 2;
       stride > 0; stride /= 2) {
    unsigned cell = 2 * stride * (id + 1) - 1;
    if (cell < size) {
      int left = tile[cell - stride];
      tile[cell - stride] = tile[cell];
      tile[cell] += left;
    }
    __syncthreads();
  }
  out[id] = tile[id];
}
