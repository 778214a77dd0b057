__global__ void add(const int *a,
                    const int *b,
                    int *sum,
                    unsigned n) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
       i < n; i += gridDim.x * blockDim.x)
    sum[i] = a[i] + b[i];
}
