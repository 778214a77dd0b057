#include <cstdio>

__global__ void sum(const int *in, int *out)
{
    __shared__ int slots[2];
    int v = in[blockIdx.x * 64 + threadIdx.x];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 == 0) slots[threadIdx.x / 32] = v;
    if (threadIdx.x == 0) out[blockIdx.x] = slots[0] + slots[1];
}

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, 128 * sizeof(int));
    cudaMallocManaged(&out, 2 * sizeof(int));
    for (int i = 0; i < 128; i++) in[i] = i % 10;
    sum<<<2, 64>>>(in, out);
    cudaDeviceSynchronize();
    printf("%d\n", out[0] + out[1]);
}
