__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  unsigned i = blockIdx.x * 2 * size + id;
  float pair = i < n ? in[i] : 0;
  if (i + size < n) pair += in[i + size];
  tile[id] = pair;
  __syncthreads();

  for (unsigned stride = size / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
