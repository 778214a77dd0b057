#include <climits>

__global__ void argmin(const int *in,
                       unsigned *out,
                       unsigned n) {
  extern __shared__ int value[];
  unsigned *index = (unsigned *)(value + blockDim.x);
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  value[id] = i < n ? in[i] : INT_MAX;
  index[id] = i;
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    // TODO: keep the lesser value, and its index.

    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = index[0];
}
