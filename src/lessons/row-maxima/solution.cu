#include <cmath>

__global__ void row_maxima(const float *in,
                           float *out,
                           unsigned columns) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  unsigned start = blockIdx.x * columns;
  float mine = -INFINITY;
  for (unsigned c = id; c < columns; c += size)
    mine = fmaxf(mine, in[start + c]);
  tile[id] = mine;
  __syncthreads();

  for (unsigned stride = size / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] = fmaxf(tile[id], tile[id + stride]);
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
