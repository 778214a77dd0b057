#define STRIDE(s)                          \
  if (BLOCK_SIZE > s) {                    \
    if (id < s) tile[id] += tile[id + s];  \
    __syncthreads();                       \
  }

__global__ void sum(const float *in,
                    float *out,
                    unsigned n) {
  __shared__ float tile[BLOCK_SIZE];
  unsigned id = threadIdx.x;
  unsigned i = blockIdx.x * 2 * BLOCK_SIZE + id;
  float pair = i < n ? in[i] : 0;
  if (i + BLOCK_SIZE < n) pair += in[i + BLOCK_SIZE];
  tile[id] = pair;
  __syncthreads();

  STRIDE(512)
  STRIDE(256)
  STRIDE(128)
  STRIDE(64)
  STRIDE(32)
  STRIDE(16)
  STRIDE(8)
  STRIDE(4)
  STRIDE(2)
  STRIDE(1)
  if (id == 0) out[blockIdx.x] = tile[0];
}
