__global__ void argmax(const int *in,
                       unsigned *out) {
  __shared__ int value[16];
  __shared__ unsigned index[16];
  unsigned id = threadIdx.x;
  value[id] = in[blockIdx.x * blockDim.x + id];
  index[id] = blockIdx.x * blockDim.x + threadIdx.x;
  __syncthreads();

  for (unsigned stride = 8;
       stride > 0; stride /= 2) {
    unsigned other = id + stride;
    if (id < stride && value[other] > value[id]) {
      value[id] = value[other];
      index[id] = index[other];
    }
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = index[0];
}
