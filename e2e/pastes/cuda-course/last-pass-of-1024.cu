#include <stdio.h>
#include <stdlib.h>
#define N (16 * 1024 * 1024)

__global__ void reduce(const int *in, int *out, int n)
{
    __shared__ int cell[1024];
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
    const int threads = 1024;
    int blocks = N / threads, *h = (int *)malloc(N * sizeof(int)), *dIn, *dMid, *dOut, got;
    for (int i = 0; i < N; i++) h[i] = 1;
    cudaMalloc(&dIn, N * sizeof(int));
    cudaMalloc(&dMid, blocks * sizeof(int));
    cudaMalloc(&dOut, sizeof(int));
    cudaMemcpy(dIn, h, N * sizeof(int), cudaMemcpyHostToDevice);
    reduce<<<blocks, threads>>>(dIn, dMid, N);
    reduce<<<1, threads>>>(dMid, dOut, blocks);
    cudaMemcpy(&got, dOut, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", got);
}
