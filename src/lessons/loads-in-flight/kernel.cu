#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// Thread 0 gets the sum of a block of whole warps.
__device__ float block_sum(float mine) {
  __shared__ float parts[32];
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  unsigned lane = warp.thread_rank();
  mine = cg::reduce(warp, mine, cg::plus<float>());
  if (lane == 0) parts[warp.meta_group_rank()] = mine;
  block.sync();
  mine = lane < warp.meta_group_size() ? parts[lane] : 0;
  return cg::reduce(warp, mine, cg::plus<float>());
}

__device__ float total_of(float4 v) {
  return (v.x + v.y) + (v.z + v.w);
}

__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  const float4 *fours = (const float4 *)in;
  unsigned id = threadIdx.x;
  unsigned step = gridDim.x * blockDim.x;
  unsigned first = blockIdx.x * blockDim.x + id;
  unsigned i = first;
  float mine = 0;
  // All four loads start before any has to arrive.
  for (; i + 3 * step < n / 4; i += 4 * step) {
    float4 a = fours[i];
    float4 b = fours[i + step];
    float4 c = fours[i + 2 * step];
    float4 d = fours[i + 3 * step];
    mine += (total_of(a) + total_of(b)) +
            (total_of(c) + total_of(d));
  }
  for (; i < n / 4; i += step)
    mine += total_of(fours[i]);
  unsigned rest = n / 4 * 4 + first;
  if (rest < n) mine += in[rest];

  float total = block_sum(mine);
  if (id == 0) out[blockIdx.x] = total;
}
