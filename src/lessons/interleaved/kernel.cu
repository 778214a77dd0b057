__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  tile[id] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned stride = 1;
       stride < blockDim.x; stride *= 2) {
    if (id % (2 * stride) == 0)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
