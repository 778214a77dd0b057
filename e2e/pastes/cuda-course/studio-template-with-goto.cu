#include "cuda_runtime.h"
#include <stdio.h>

cudaError_t sumWithCuda(int *total, const int *a, unsigned int size);

__global__ void sumKernel(const int *in, int *out, int n)
{
    __shared__ int cell[8];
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
    const int arraySize = 8;
    const int a[arraySize] = { 1, 2, 3, 4, 5, 6, 7, 8 };
    int total[1] = { 0 };
    cudaError_t status = sumWithCuda(total, a, arraySize);
    if (status != cudaSuccess) {
        fprintf(stderr, "sumWithCuda failed!");
        return 1;
    }
    printf("{1,...,8} = %d\n", total[0]);
    return cudaDeviceReset() != cudaSuccess;
}

cudaError_t sumWithCuda(int *total, const int *a, unsigned int size)
{
    int *dev_a = 0;
    int *dev_total = 0;
    cudaError_t status;
    status = cudaMalloc((void**)&dev_a, size * sizeof(int));
    if (status != cudaSuccess) goto Error;
    status = cudaMalloc((void**)&dev_total, sizeof(int));
    if (status != cudaSuccess) { fprintf(stderr, "cudaMalloc failed!"); goto Error; }
    status = cudaMemcpy(dev_a, a, size * sizeof(int), cudaMemcpyHostToDevice);
    sumKernel << <1, size >> > (dev_a, dev_total, size);
    status = cudaGetLastError();
    if (status != cudaSuccess) goto Error;
    status = cudaMemcpy(total, dev_total, sizeof(int), cudaMemcpyDeviceToHost);
Error:
    cudaFree(dev_total);
    cudaFree(dev_a);
    return status;
}
