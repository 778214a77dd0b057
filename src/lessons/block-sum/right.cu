__device__ int warp_sum(int mine) {
  for (unsigned stride = 16;
       stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  return mine;
}

__global__ void sum(const int *in,
                    int *out,
                    unsigned n) {
  __shared__ int parts[32];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned lane = threadIdx.x % 32;
  unsigned warp = threadIdx.x / 32;
  int mine = warp_sum(i < n ? in[i] : 0);
  if (lane == 0) parts[warp] = mine;
  __syncthreads();

  if (warp == 0) {
    bool has_part = lane < blockDim.x / 32;
    mine = warp_sum(has_part ? parts[lane] : 0);
    if (lane == 0) out[blockIdx.x] = mine;
  }
}
