#include <math.h>
#include <stdio.h>
#define WIDTH 64

__global__ void partial(const int *in, int *out, int n)
{
    __shared__ int cell[WIDTH];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) cell[t] += cell[t + s];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = cell[0];
}

int sumOnDevice(int *values, int count)
{
    int *dIn, *dOut, sum = 0;
    dim3 dimGrid(ceil(count / WIDTH), 1, 1);
    dim3 dimBlock(WIDTH, 1, 1);
    int *out = (int *)malloc(dimGrid.x * sizeof(int));
    cudaMalloc((void **)&dIn, count * sizeof(int));
    cudaMalloc((void **)&dOut, dimGrid.x * sizeof(int));
    cudaMemcpy(dIn, values, count * sizeof(int), cudaMemcpyHostToDevice);
    partial<<<dimGrid, dimBlock>>>(dIn, dOut, count);
    cudaMemcpy(out, dOut, dimGrid.x * sizeof(int), cudaMemcpyDeviceToHost);
    for (unsigned b = 0; b < dimGrid.x; ++b) sum += out[b];
    return sum;
}

int main()
{
    int values[1000];
    for (int i = 0; i < 1000; ++i) values[i] = i;
    printf("%d\n", sumOnDevice(values, 1000));
}
