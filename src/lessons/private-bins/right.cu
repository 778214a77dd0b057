#define BINS 4

__global__ void histogram(const unsigned *keys,
                          unsigned *bins,
                          unsigned n) {
  __shared__ unsigned own[BINS];
  unsigned id = threadIdx.x;
  if (id < BINS) own[id] = 0;
  __syncthreads();

  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&own[keys[i]], 1);
  __syncthreads();

  if (id < BINS)
    atomicAdd(&bins[id], own[id]);
}
