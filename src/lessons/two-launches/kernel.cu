__device__ float block_sum(float mine, float *tile) {
  unsigned id = threadIdx.x;
  tile[id] = mine;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  return tile[0];
}

__global__ void first(const float *in,
                      float *partial,
                      unsigned n) {
  extern __shared__ float tile[];
  float mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
       i < n; i += gridDim.x * blockDim.x)
    mine += in[i];
  float sum = block_sum(mine, tile);
  if (threadIdx.x == 0)
    partial[blockIdx.x] = sum;
}

// Runs as one block, after all of the first launch.
__global__ void second(const float *partial,
                       float *total,
                       unsigned n) {
  extern __shared__ float tile[];
  float mine = 0;
  for (unsigned i = threadIdx.x; i < n;
       i += blockDim.x)
    mine += partial[i];
  float sum = block_sum(mine, tile);
  if (threadIdx.x == 0) total[0] = sum;
}
