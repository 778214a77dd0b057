__device__ int block_sum(int mine, int *tile) {
  unsigned id = threadIdx.x;
  tile[id] = mine;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  return id == 0 ? tile[0] : 0;
}

__global__ void sum(const int *in,
                    volatile int *partial,
                    unsigned *finished,
                    int *total,
                    unsigned n) {
  extern __shared__ int tile[];
  __shared__ int is_last;
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  unsigned blocks = gridDim.x;
  int mine = block_sum(i < n ? in[i] : 0, tile);
  if (id == 0) {
    partial[blockIdx.x] = mine;
    __threadfence();
    is_last = atomicAdd(finished, 1) == blocks - 1;
    __threadfence();
  }
  __syncthreads();

  if (is_last) {
    mine = 0;
    for (unsigned g = id; g < blocks;
         g += blockDim.x)
      mine += partial[g];
    mine = block_sum(mine, tile);
    if (id == 0) total[0] = mine;
  }
}
