#define BINS 12

__global__ void histogram(const unsigned *keys,
                          unsigned *bins,
                          unsigned n) {
  __shared__ unsigned own[BINS];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  for (unsigned b = id; b < BINS; b += size)
    own[b] = 0;
  __syncthreads();

  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
       i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[keys[i]], 1);
  __syncthreads();

  for (unsigned b = id; b < BINS; b += size)
    atomicAdd(&bins[b], own[b]);
}
