__global__ void add(const int *a,
                    const int *b,
                    int *sum,
                    unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  sum[i] = a[i] + b[i];
}
