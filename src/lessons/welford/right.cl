typedef struct {
  float count, mean, squares;
} Moments;

Moments merge(Moments a, Moments b) {
  float count = a.count + b.count;
  if (count == 0) return a;
  float gap = b.mean - a.mean;
  float share = b.count / count;
  Moments both = {count, a.mean + gap * share,
                  a.squares + b.squares};
  both.squares += gap * gap * a.count * share;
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
