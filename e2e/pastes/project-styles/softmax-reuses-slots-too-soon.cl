__kernel void softmax_rows(const int channels, __global const Dtype* data, __global Dtype* out, __local Dtype* red) {
  const int n = get_group_id(0);
  const int tid = get_local_id(0);
  const int width = get_local_size(0);
  data += n * channels;
  out += n * channels;

  Dtype best = -FLT_MAX;
  for (int c = tid; c < channels; c += width) best = max(best, data[c]);
  red[tid] = best;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = width >> 1; s > 0; s >>= 1) {
    if (tid < s) red[tid] = max(red[tid], red[tid + s]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const float top = red[0];

  Dtype part = 0;
  for (int c = tid; c < channels; c += width) part += exp(data[c] - top);
  red[tid] = part;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = width >> 1; s > 0; s >>= 1) {
    if (tid < s) red[tid] += red[tid + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int c = tid; c < channels; c += width) out[c] = exp(data[c] - top) / red[0];
}
