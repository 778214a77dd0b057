#include <stdio.h>

__global__ void sum(const int *in, int *out, int n)
{
    __shared__ int cell[64];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) cell[t] += cell[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = cell[0];
}

int main()
{
    int h[64], result = 0, *d, *dResult;
    for (int i = 0; i < 64; i++) h[i] = 2 * i;
    cudaMalloc(&d, 64 * sizeof(int));
    cudaMalloc(&dResult, sizeof(int));
    cudaMemcpy(d, h, 64 * sizeof(int), cudaMemcpyHostToDevice);
    sum<<<1, 64>>>(d, dResult, 64);
    cudaMemcpy(dResult, &result, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", result);
}
