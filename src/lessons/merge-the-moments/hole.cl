typedef struct {
  float count, mean, squares;
} Moments;

Moments merge(Moments a, Moments b) {
  // TODO: the moments of a's and b's inputs together.
  Moments both = {a.count + b.count,
                  (a.mean + b.mean) / 2,
                  a.squares + b.squares};
  return both;
}

__kernel void variance(__global const float *in,
                       __global float *out,
                       __local Moments *tile,
                       uint n) {
  uint id = get_local_id(0);
  uint size = get_local_size(0);
  Moments mine = {0, 0, 0};
  for (uint i = id; i < n; i += size) {
    float gap = in[i] - mine.mean;
    mine.count += 1;
    mine.mean += gap / mine.count;
    mine.squares += gap * (in[i] - mine.mean);
  }
  tile[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint stride = size / 2;
       stride > 0; stride /= 2) {
    if (id < stride)
      tile[id] = merge(tile[id], tile[id + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) out[0] = tile[0].squares / n;
}
