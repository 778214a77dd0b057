#include <cstdio>
#include "helper_cuda.h"

struct Window { char from; long to; };
__device__ unsigned blocksDone;
__constant__ float weight = 2.0f;

template <class T, int Block> __global__ void total(const T *in, T *out, Window window, size_t n) {
  extern __shared__ T warps[];
  size_t at = blockIdx.x * Block + threadIdx.x;
  T mine = at < n && at >= window.from && at < window.to ? in[at] * weight / size : 0;
  for (int reach = 16; reach > 0; reach /= 2) mine += __shfl_down(mine, reach);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < Block / 32; warp++) mine += warps[warp];
    out[blockIdx.x] = mine;
    atomicAdd(&blocksDone, 1u);
  }
}

int main() {
#ifdef VERBOSE
  puts("starting");
#endif
  checkCudaErrors(cudaDeviceSynchronize());
}
