__global__ void sum(const int *in,
                    int *total,
                    unsigned n) {
  extern __shared__ int tile[];
  unsigned id = threadIdx.x;
  int mine = 0;
  for (unsigned i = blockIdx.x * blockDim.x + id;
       i < n; i += gridDim.x * blockDim.x)
    mine += in[i];
  tile[id] = mine;
  __syncthreads();

  for (unsigned stride = blockDim.x / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] += tile[id + stride];
    __syncthreads();
  }
  if (id == 0) atomicAdd(total, tile[0]);
}
