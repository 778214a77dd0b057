#include <stdio.h>
#include <sys/time.h>
#define THREADS 128
#define REPS 100

__global__ void viaShared(const float *in, float *out, int n)
{
    __shared__ float cell[THREADS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) cell[t] += cell[t + s];
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, cell[0]);
}

__global__ void viaAtomics(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, in[i]);
}

typedef void (*Kernel)(const float *, float *, int);
struct Variant { const char *name; Kernel kernel; };

static double now() { struct timeval t; gettimeofday(&t, NULL); return t.tv_sec + t.tv_usec * 1e-6; }

int main()
{
    const int n = 3000;
    float h[n], *d, *dSum;
    for (int i = 0; i < n; i++) h[i] = rand() % 10;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&dSum, sizeof(float));
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);

    Variant variants[] = { { "shared", viaShared }, { "atomics", viaAtomics } };
    for (size_t v = 0; v < sizeof(variants) / sizeof(variants[0]); v++) {
        float sum;
        cudaMemset(dSum, 0, sizeof(float));
        variants[v].kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(d, dSum, n);
        cudaMemcpy(&sum, dSum, sizeof(float), cudaMemcpyDeviceToHost);
        double start = now();
        for (int r = 0; r < REPS; r++) variants[v].kernel<<<(n + THREADS - 1) / THREADS, THREADS>>>(d, dSum, n);
        cudaDeviceSynchronize();
        printf("%-8s %.0f in %.3f ms\n", variants[v].name, sum, (now() - start) * 1e3 / REPS);
    }
}
