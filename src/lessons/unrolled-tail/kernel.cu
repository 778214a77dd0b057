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
       stride > 32; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id < 32) tile[id] += tile[id + 32];
  __syncthreads();
  if (id < 16) tile[id] += tile[id + 16];
  __syncthreads();
  if (id < 8) tile[id] += tile[id + 8];
  __syncthreads();
  if (id < 4) tile[id] += tile[id + 4];
  __syncthreads();
  if (id < 2) tile[id] += tile[id + 2];
  __syncthreads();
  if (id < 1) tile[id] += tile[id + 1];
  if (id == 0) out[blockIdx.x] = tile[0];
}
