#include <cstdio>
#include <vector>

__global__ void largest(const double *x, double *best, int n)
{
    extern __shared__ double top[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    top[t] = x[i < n ? i : 0];
    __syncthreads();
    for (int s = blockDim.x >> 1; s; s >>= 1) {
        if (t < s) top[t] = fmax(top[t], top[t + s]);
        __syncthreads();
    }
    if (!t) best[blockIdx.x] = top[0];
}

int main()
{
    int n = 700;
    std::vector<double> x(n);
    for (int i = 0; i < n; i++) x[i] = sin(0.1 * i);
    dim3 threads(128), blocks((n + 127) / 128);
    double *dx, *dBest;
    cudaMalloc(&dx, n * sizeof(double));
    cudaMalloc(&dBest, blocks.x * sizeof(double));
    cudaMemcpy(dx, x.data(), n * sizeof(double), cudaMemcpyHostToDevice);
    largest<<<blocks, threads, threads.x * sizeof(float)>>>(dx, dBest, n);
    std::vector<double> best(blocks.x);
    cudaMemcpy(best.data(), dBest, blocks.x * sizeof(double), cudaMemcpyDeviceToHost);
    double m = best[0];
    for (double b : best) m = b > m ? b : m;
    printf("%g\n", m);
}
