__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  float mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + id;
       i < n; i += gridDim.x * blockDim.x)
    mine += in[i];

  for (unsigned stride = 16; stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  if (id % 32 == 0) tile[id / 32] = mine;
  __syncthreads();

  if (id == 0) {
    float total = 0;
    for (unsigned k = 0; k < blockDim.x / 32; k++)
      total += tile[k];
    out[blockIdx.x] = total;
  }
}
