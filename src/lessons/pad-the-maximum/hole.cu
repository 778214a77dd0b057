#include <cmath>

__global__ void greatest(const float *in,
                         float *out,
                         unsigned n) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * blockDim.x + id;
  // TODO: there are only n inputs.
  tile[id] = in[i];
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] = fmaxf(tile[id], tile[id + stride]);
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
