__global__ void leibniz(float *partial, float *pi) {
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

  // Meant to wait for the other blocks.
  __threadfence();
  __syncthreads();
  if (k == 0) {
    float sum = 0;
    for (unsigned g = 0; g < gridDim.x; g++)
      sum += partial[g];
    pi[0] = sum;
  }
}
