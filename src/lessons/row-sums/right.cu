__global__ void row_sums(const float *in,
                         float *out,
                         unsigned columns) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  unsigned start = blockIdx.x * columns;
  float mine = 0;
  for (unsigned c = id; c < columns; c += size)
    mine += in[start + c];
  tile[id] = mine;
  __syncthreads();

  for (unsigned stride = size / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) out[blockIdx.x] = tile[0];
}
