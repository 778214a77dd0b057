#define BINS 12

__global__ void histogram(const unsigned *keys,
                          unsigned *bins,
                          unsigned n) {
  __shared__ unsigned own[BINS];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  // TODO: count in own, and add that to bins.

  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&bins[keys[i]], 1);
}
