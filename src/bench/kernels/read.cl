// Reads its input and does next to nothing else: no barrier, no second launch, and no store unless `keep` asks.
__kernel void read_all(__global const float4 *in, __global float *sums, uint keep) {
  uint step = get_local_size(0);
  uint i = get_group_id(0) * 4 * step + get_local_id(0);
  float4 four = (in[i] + in[i + step]) + (in[i + 2 * step] + in[i + 3 * step]);
  float sum = (four.x + four.y) + (four.z + four.w);
  // Whole numbers never add up to a half, but a compiler cannot know that, so the loads stay.
  if (sum == 0.5f || keep) sums[get_global_id(0)] = sum;
}
