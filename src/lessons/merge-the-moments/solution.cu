struct Moments {
  float count, mean, squares;
};

__device__ Moments merge(Moments a, Moments b) {
  float count = a.count + b.count;
  if (count == 0) return a;
  float gap = b.mean - a.mean;
  float share = b.count / count;
  Moments both = {count, a.mean + gap * share,
                  a.squares + b.squares};
  both.squares += gap * gap * a.count * share;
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
