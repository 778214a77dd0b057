__global__ void histogram(const unsigned *keys,
                          unsigned *bins,
                          unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&bins[keys[i]], 1);
}
