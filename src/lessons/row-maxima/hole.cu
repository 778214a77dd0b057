__global__ void row_maxima(const float *in,
                           float *out,
                           unsigned columns) {
  extern __shared__ float tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  unsigned start = blockIdx.x * columns;
  // TODO: leave this row's maximum in tile[0].
  if (id == 0) tile[0] = in[start];

  if (id == 0) out[blockIdx.x] = tile[0];
}
