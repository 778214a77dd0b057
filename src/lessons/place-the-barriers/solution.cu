__global__ void sum(const int *in,
                    int *out,
                    unsigned n) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  tile[id] = i < n ? in[i] : 0;
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride) {
      tile[id] += tile[id + stride];
    }
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
