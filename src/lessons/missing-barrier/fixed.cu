__global__ void leibniz(float *pi) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  float sign = id % 2 == 0 ? 1 : -1;
  tile[id] = sign * 4 / (2 * id + 1);
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) pi[0] = tile[0];
}
