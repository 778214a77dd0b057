#include "../common/common.h"
#include <cuda_runtime.h>
#include <stdio.h>

int foldOnHost(int *data, int const size)
{
    if (size == 1) return data[0];
    int const half = size / 2;
    for (int i = 0; i < half; i++) data[i] += data[i + half];
    return foldOnHost(data, half);
}

__global__ void neighbours(int *g_in, int *g_out, unsigned int n)
{
    unsigned int tid = threadIdx.x;
    int *mine = g_in + blockIdx.x * blockDim.x;
    if (blockIdx.x * blockDim.x + tid >= n) return;
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (tid % (2 * step) == 0) mine[tid] += mine[tid + step];
        __syncthreads();
    }
    if (tid == 0) g_out[blockIdx.x] = mine[0];
}

__global__ void twoBlocksEach(int *g_in, int *g_out, unsigned int n)
{
    unsigned int tid = threadIdx.x, idx = blockIdx.x * blockDim.x * 2 + tid;
    int *mine = g_in + blockIdx.x * blockDim.x * 2;
    if (idx + blockDim.x < n) g_in[idx] += g_in[idx + blockDim.x];
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step >>= 1) {
        if (tid < step) mine[tid] += mine[tid + step];
        __syncthreads();
    }
    if (tid == 0) g_out[blockIdx.x] = mine[0];
}

int main(int argc, char **argv)
{
    int dev = 0;
    cudaDeviceProp prop;
    CHECK(cudaGetDeviceProperties(&prop, dev));
    printf("%s on device %d: %s\n", argv[0], dev, prop.name);
    int size = 1 << 24, blocksize = 512;
    if (argc > 1) blocksize = atoi(argv[1]);
    dim3 block(blocksize, 1);
    dim3 grid((size + block.x - 1) / block.x, 1);

    size_t bytes = size * sizeof(int);
    int *h_in = (int *)malloc(bytes), *tmp = (int *)malloc(bytes);
    int *h_out = (int *)malloc(grid.x * sizeof(int));
    for (int i = 0; i < size; i++) h_in[i] = (int)(rand() & 0xFF);
    memcpy(tmp, h_in, bytes);
    int *d_in = NULL, *d_out = NULL;
    CHECK(cudaMalloc((void **)&d_in, bytes));
    CHECK(cudaMalloc((void **)&d_out, grid.x * sizeof(int)));

    double begun = seconds();
    int cpu = foldOnHost(tmp, size), gpu = 0;
    printf("cpu %f sec: %d\n", seconds() - begun, cpu);

    CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
    neighbours<<<grid, block>>>(d_in, d_out, size);
    CHECK(cudaMemcpy(h_out, d_out, grid.x * sizeof(int), cudaMemcpyDeviceToHost));
    for (int i = 0; i < grid.x; i++) gpu += h_out[i];
    printf("neighbours: %d\n", gpu);

    CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
    twoBlocksEach<<<grid.x / 2, block>>>(d_in, d_out, size);
    CHECK(cudaMemcpy(h_out, d_out, grid.x / 2 * sizeof(int), cudaMemcpyDeviceToHost));
    gpu = 0;
    for (int i = 0; i < grid.x / 2; i++) gpu += h_out[i];
    if (gpu != cpu) printf("Test failed!\n");
    return EXIT_SUCCESS;
}
