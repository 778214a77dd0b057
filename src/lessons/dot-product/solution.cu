__global__ void dot_product(const float *a,
                            const float *b,
                            float *out,
                            unsigned n) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  float mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + id;
       i < n; i += gridDim.x * blockDim.x)
    mine += a[i] * b[i];
  tile[id] = mine;
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
