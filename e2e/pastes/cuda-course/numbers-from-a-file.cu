#include <stdio.h>
#include <stdlib.h>
#define BLOCK 256

__global__ void total(const float *in, float *out, int n)
{
    __shared__ float cell[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) cell[t] += cell[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = cell[0];
}

int main(int argc, char *argv[])
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s FILE\n", argv[0]);
        exit(1);
    }
    FILE *f = fopen(argv[1], "r");
    int n;
    fscanf(f, "%d", &n);
    float *h = (float *)malloc(n * sizeof(float)), *d, *dOut;
    for (int i = 0; i < n; i++) fscanf(f, "%f", &h[i]);
    int blocks = (n - 1) / BLOCK + 1;
    cudaMalloc((void **)&d, n * sizeof(float));
    cudaMalloc((void **)&dOut, blocks * sizeof(float));
    cudaMemcpy(d, h, n * sizeof(float), cudaMemcpyHostToDevice);
    total<<<blocks, BLOCK>>>(d, dOut, n);
    cudaMemcpy(h, dOut, blocks * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 1; i < blocks; i++) h[0] += h[i];
    printf("%f\n", h[0]);
}
