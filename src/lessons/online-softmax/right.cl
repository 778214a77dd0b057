#define SIZE 4

__kernel void softmax(__global const float *in,
                      __global float *out,
                      uint columns) {
  __local float tops[SIZE], sums[SIZE];
  uint id = get_local_id(0);
  uint start = get_group_id(0) * columns;
  float top = -FLT_MAX, sum = 0;
  for (uint c = id; c < columns; c += SIZE) {
    float x = in[start + c];
    float next = fmax(top, x);
    sum = sum * exp(top - next) + exp(x - next);
    top = next;
  }
  tops[id] = top;
  sums[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = SIZE / 2;
       stride > 0; stride /= 2) {
    if (id < stride) {
      float a = tops[id], b = tops[id + stride];
      tops[id] = fmax(a, b);
      sums[id] = sums[id] * exp(a - tops[id]) +
        sums[id + stride] * exp(b - tops[id]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint c = id; c < columns; c += SIZE)
    out[start + c] =
      exp(in[start + c] - tops[0]) / sums[0];
}
