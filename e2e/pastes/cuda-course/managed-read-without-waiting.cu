#include <iostream>

__global__ void sum(const int *in, int *out, int n)
{
    __shared__ int cell[256];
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
    int n = 2048, *x, *total;
    cudaMallocManaged(&x, n * sizeof(int));
    cudaMallocManaged(&total, sizeof(int));
    for (int i = 0; i < n; i++) x[i] = 1;
    total[0] = 0;
    sum<<<n / 256, 256>>>(x, total, n);
    std::cout << "sum " << total[0] << std::endl;
}
