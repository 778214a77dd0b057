#include <stdio.h>
#define SIZE 8192
#define THREADS 2048

__global__ void sum(const int *in, int *out, int n)
{
    __shared__ int cell[THREADS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) cell[t] += cell[t + s];
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, cell[0]);
}

int main()
{
    static int h[SIZE];
    int *d, *dTotal, total = 0;
    for (int i = 0; i < SIZE; i++) h[i] = i & 7;
    cudaMalloc(&d, sizeof(h));
    cudaMalloc(&dTotal, sizeof(int));
    cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
    cudaMemcpy(dTotal, &total, sizeof(int), cudaMemcpyHostToDevice);
    sum<<<SIZE / THREADS, THREADS>>>(d, dTotal, SIZE);
    cudaMemcpy(&total, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", total);
}
