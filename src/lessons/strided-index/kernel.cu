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
    unsigned cell = 2 * stride * id;
    if (cell < blockDim.x)
      tile[cell] += tile[cell + stride];
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
