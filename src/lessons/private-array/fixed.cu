__global__ void sum(const int *image, int *out) {
  __shared__ int tile[16];
  unsigned x = threadIdx.x;
  unsigned y = threadIdx.y;
  unsigned id = y * 4 + x;
  tile[id] = image[id];
  __syncthreads();

  for (unsigned stride = 8;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) out[0] = tile[0];
}
