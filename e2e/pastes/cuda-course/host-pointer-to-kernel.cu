#include <stdio.h>
#include <stdlib.h>

__global__ void sum(const float *in, float *out, int n)
{
    __shared__ float cell[128];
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
    int n = 128;
    float *h_in = (float *)malloc(n * sizeof(float)), *d_in, *d_out, result;
    for (int i = 0; i < n; i++) h_in[i] = i;
    cudaMalloc(&d_in, n * sizeof(float));
    cudaMalloc(&d_out, sizeof(float));
    cudaMemcpy(d_in, h_in, n * sizeof(float), cudaMemcpyHostToDevice);
    sum<<<1, n>>>(h_in, d_out, n);
    cudaMemcpy(&result, d_out, sizeof(float), cudaMemcpyDeviceToHost);
    printf("%f\n", result);
}
