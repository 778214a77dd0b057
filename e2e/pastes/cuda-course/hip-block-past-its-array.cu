#include <hip/hip_runtime.h>
#include <cstdio>
#include <vector>

__global__ void block_sum(const float *in, float *out, int n)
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
    const unsigned block_size = 512;
    const unsigned n = 5000, grid_size = (n + block_size - 1) / block_size;
    std::vector<float> in(n, 2.0f), out(grid_size);
    float *d_in{}, *d_out{};
    hipMalloc(&d_in, sizeof(float) * n);
    hipMalloc(&d_out, sizeof(float) * grid_size);
    hipMemcpy(d_in, in.data(), sizeof(float) * n, hipMemcpyHostToDevice);
    block_sum<<<dim3(grid_size), dim3(block_size), 0, hipStreamDefault>>>(d_in, d_out, n);
    hipMemcpy(out.data(), d_out, sizeof(float) * grid_size, hipMemcpyDeviceToHost);
    float sum = 0;
    for (const auto &part : out) sum += part;
    std::printf("%g\n", sum);
}
