#include <cstdio>
#include <vector>

__global__ void sum(const float *in, float *out, int n)
{
    __shared__ float cell[256];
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
    const int n = 4096;
    std::vector<float> h(n, 0.5f);
    float *d, *dSum, got = 0;
    cudaMalloc(&d, n * sizeof(float));
    cudaMalloc(&dSum, sizeof(float));
    cudaMemcpy(d, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(dSum, 0, sizeof(float));

    sum<<<n / 256, 256>>>(d, dSum, n);  // warm up
    cudaDeviceSynchronize();
    sum<<<n / 256, 256>>>(d, dSum, n);
    cudaMemcpy(&got, dSum, sizeof(float), cudaMemcpyDeviceToHost);
    printf("%.1f, expected %.1f\n", got, n * 0.5);
}
