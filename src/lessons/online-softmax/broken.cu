#include <cfloat>

#define SIZE 4

__global__ void softmax(const float *in,
                        float *out,
                        unsigned columns) {
  __shared__ float tops[SIZE], sums[SIZE];
  unsigned id = threadIdx.x;
  unsigned start = blockIdx.x * columns;
  float top = -FLT_MAX, sum = 0;
  for (unsigned c = id; c < columns; c += SIZE) {
    float x = in[start + c];
    float next = fmaxf(top, x);
    sum = sum * expf(top - next) + expf(x - next);
    top = next;
  }
  tops[id] = top;
  sums[id] = sum;
  __syncthreads();

  for (unsigned stride = SIZE / 2;
       stride > 0; stride /= 2) {
    if (id < stride) {
      float a = tops[id], b = tops[id + stride];
      tops[id] = fmaxf(a, b);
      sums[id] += sums[id + stride];
    }
    __syncthreads();
  }
  for (unsigned c = id; c < columns; c += SIZE)
    out[start + c] =
      expf(in[start + c] - tops[0]) / sums[0];
}
