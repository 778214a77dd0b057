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

__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  unsigned id = threadIdx.x;
  float mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + id;
       i < n; i += gridDim.x * blockDim.x)
    mine += in[i];

  float total = block_sum(mine);
  if (id == 0) out[blockIdx.x] = total;
}
