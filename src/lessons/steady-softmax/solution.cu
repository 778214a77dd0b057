#include <cmath>

__device__ float block_max(float mine, float *tile) {
  unsigned id = threadIdx.x;
  tile[id] = mine;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] = fmaxf(tile[id], tile[id + stride]);
    __syncthreads();
  }
  float all = tile[0];
  __syncthreads();
  return all;
}

__device__ float block_sum(float mine, float *tile) {
  unsigned id = threadIdx.x;
  tile[id] = mine;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  float all = tile[0];
  __syncthreads();
  return all;
}

__global__ void softmax(const float *in,
                        float *out,
                        unsigned columns) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  unsigned start = blockIdx.x * columns;
  float top = -INFINITY;
  for (unsigned c = id; c < columns; c += size)
    top = fmaxf(top, in[start + c]);
  top = block_max(top, tile);

  float sum = 0;
  for (unsigned c = id; c < columns; c += size)
    sum += expf(in[start + c] - top);
  sum = block_sum(sum, tile);

  for (unsigned c = id; c < columns; c += size)
    out[start + c] = expf(in[start + c] - top) / sum;
}
