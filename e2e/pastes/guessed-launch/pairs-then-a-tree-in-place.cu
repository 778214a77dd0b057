__global__ void fold_two_blocks(int *data, int *sums, unsigned n)
{
    const unsigned t = threadIdx.x;
    int *mine = data + 2 * blockIdx.x * blockDim.x;
    if (2 * blockIdx.x * blockDim.x + t + blockDim.x < n) mine[t] += mine[t + blockDim.x];
    __syncthreads();
    for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
        if (t < gap) mine[t] += mine[t + gap];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = mine[0];
}
