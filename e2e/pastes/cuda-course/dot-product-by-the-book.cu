#include <stdio.h>
#define imin(a, b) (a < b ? a : b)
#define squares(x) (x * (x + 1) * (2 * x + 1) / 6)

const int N = 9 * 1024;
const int perBlock = 256;
const int blocks = imin(32, (N + perBlock - 1) / perBlock);

static void HandleError(cudaError_t err, const char *file, int line) {
    if (err != cudaSuccess) {
        printf("%s in %s at line %d\n", cudaGetErrorString(err), file, line);
        exit(EXIT_FAILURE);
    }
}
#define HANDLE_ERROR(err) (HandleError(err, __FILE__, __LINE__))

__global__ void dot(double *a, double *b, double *c) {
    __shared__ double cache[perBlock];
    int tid = threadIdx.x + blockIdx.x * blockDim.x;
    double mine = 0;
    while (tid < N) {
        mine += a[tid] * b[tid];
        tid += blockDim.x * gridDim.x;
    }
    cache[threadIdx.x] = mine;
    __syncthreads();
    for (int i = blockDim.x / 2; i != 0; i /= 2) {
        if (threadIdx.x < i) cache[threadIdx.x] += cache[threadIdx.x + i];
        __syncthreads();
    }
    if (threadIdx.x == 0) c[blockIdx.x] = cache[0];
}

int main(void) {
    double *a, *b, c, *partial;
    double *dev_a, *dev_b, *dev_partial;
    a = (double*)malloc(N * sizeof(double));
    b = new double[N];
    partial = (double*)malloc(blocks * sizeof *partial);
    HANDLE_ERROR(cudaMalloc((void**)&dev_a, N * sizeof(double)));
    HANDLE_ERROR(cudaMalloc((void**)&dev_b, N * sizeof(double)));
    HANDLE_ERROR(cudaMalloc((void**)&dev_partial, blocks * sizeof(double)));
    for (int i = 0; i < N; i++) { a[i] = i; b[i] = i * 2; }
    HANDLE_ERROR(cudaMemcpy(dev_a, a, N * sizeof(double), cudaMemcpyHostToDevice));
    HANDLE_ERROR(cudaMemcpy(dev_b, b, N * sizeof(double), cudaMemcpyHostToDevice));
    dot<<<blocks, perBlock>>>(dev_a, dev_b, dev_partial);
    HANDLE_ERROR(cudaMemcpy(partial, dev_partial, blocks * sizeof(double), cudaMemcpyDeviceToHost));
    c = 0;
    for (int i = 0; i < blocks; i++) c += partial[i];
    printf("Is %.6g = %.6g?\n", c, 2 * squares((double)(N - 1)));
}
