__global__ void sum(const int *in,
                    int *out,
                    unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int mine = in[i];

  for (unsigned stride = 16;
       stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  if (threadIdx.x == 0)
    out[blockIdx.x] = mine;
}
