#include <climits>

__global__ void largest(const int *in,
                        int *out,
                        unsigned n) {
  __shared__ int parts[32];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned lane = threadIdx.x % 32;
  unsigned warp = threadIdx.x / 32;
  int mine = i < n ? in[i] : INT_MIN;
  // TODO: get the block's maximum into thread 0.

  if (threadIdx.x == 0)
    out[blockIdx.x] = mine;
}
