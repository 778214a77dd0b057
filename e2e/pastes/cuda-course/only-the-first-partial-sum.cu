#include <stdio.h>

__global__ void reduce(const float *in, float *out, int n)
{
    __shared__ float cell[256];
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
    const int n = 1024, threads = 256, blocks = (n + threads - 1) / threads;
    float in[n], out[blocks], *dIn, *dOut;
    for (int i = 0; i < n; i++) in[i] = 1.0f;
    cudaMalloc(&dIn, sizeof(in));
    cudaMalloc(&dOut, sizeof(out));
    cudaMemcpy(dIn, in, sizeof(in), cudaMemcpyHostToDevice);
    reduce<<<blocks, threads>>>(dIn, dOut, n);
    cudaMemcpy(out, dOut, sizeof(out), cudaMemcpyDeviceToHost);
    printf("The sum is %f\n", out[0]);
}
