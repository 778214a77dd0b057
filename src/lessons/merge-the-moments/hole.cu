struct Moments {
  float count, mean, squares;
};

__device__ Moments merge(Moments a, Moments b) {
  // TODO: the moments of a's and b's inputs together.
  Moments both = {a.count + b.count,
                  (a.mean + b.mean) / 2,
                  a.squares + b.squares};
  return both;
}

__global__ void variance(const float *in,
                         float *out,
                         unsigned n) {
  extern __shared__ Moments tile[];
  unsigned id = threadIdx.x;
  unsigned size = blockDim.x;
  Moments mine = {0, 0, 0};
  for (unsigned i = id; i < n; i += size) {
    float gap = in[i] - mine.mean;
    mine.count += 1;
    mine.mean += gap / mine.count;
    mine.squares += gap * (in[i] - mine.mean);
  }
  tile[id] = mine;
  __syncthreads();

  for (unsigned stride = size / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] = merge(tile[id], tile[id + stride]);
    __syncthreads();
  }
  if (id == 0) out[0] = tile[0].squares / n;
}
