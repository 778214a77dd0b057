__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  extern __shared__ float tile[];
  const float4 *fours = (const float4 *)in;
  unsigned id = threadIdx.x;
  unsigned first = blockIdx.x * blockDim.x + id;
  float mine = 0;
  for (unsigned i = first; i < n / 4;
       i += gridDim.x * blockDim.x) {
    float4 v = fours[i];
    mine += (v.x + v.y) + (v.z + v.w);
  }
  // Up to three elements are left over.
  unsigned rest = n / 4 * 4 + first;
  if (rest < n) mine += in[rest];
  tile[id] = mine;
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
