__global__ void leibniz(float *partial) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned k = blockIdx.x * blockDim.x + id;
  float sign = k % 2 == 0 ? 1 : -1;
  tile[id] = sign * 4 / (2 * k + 1);
  __syncthreads();
  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) partial[blockIdx.x] = tile[0];
}

// One thread, in a launch of its own.
__global__ void finish(const float *partial,
                       float *pi,
                       unsigned blocks) {
  float sum = 0;
  for (unsigned g = 0; g < blocks; g++)
    sum += partial[g];
  pi[0] = sum;
}
