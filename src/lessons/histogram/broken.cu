__global__ void histogram(const unsigned *keys,
                          unsigned *bins,
                          unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    bins[keys[i]] += 1;
}
