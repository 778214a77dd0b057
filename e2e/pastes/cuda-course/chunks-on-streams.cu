#include <cstdio>

__global__ void addChunk(const float *in, float *out, int n)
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
    const int nStreams = 4, chunk = 1024, n = nStreams * chunk, blocks = chunk / 256;
    float *h, *hPart, *d, *dPart;
    cudaMallocHost(&h, n * sizeof(float));
    cudaHostAlloc((void **)&hPart, nStreams * blocks * sizeof(float), cudaHostAllocDefault);
    cudaMalloc(&d, n * sizeof(float));
    cudaMalloc(&dPart, nStreams * blocks * sizeof(float));
    for (int i = 0; i < n; ++i) h[i] = i % 4;

    cudaStream_t stream[nStreams];
    for (auto &s : stream) cudaStreamCreate(&s);
    for (int i = 0; i < nStreams; ++i) {
        int offset = i * chunk;
        cudaMemcpyAsync(&d[offset], &h[offset], chunk * sizeof(float), cudaMemcpyHostToDevice, stream[i]);
        addChunk<<<blocks, 256, 0, stream[i]>>>(d + offset, dPart + i * blocks, chunk);
        cudaMemcpyAsync(hPart + i * blocks, dPart + i * blocks, blocks * sizeof(float), cudaMemcpyDeviceToHost, stream[i]);
    }
    for (int i = 0; i < nStreams; ++i) cudaStreamSynchronize(stream[i]);
    float sum = 0.f;
    for (int i = 0; i < nStreams * blocks; ++i) sum += hPart[i];
    printf("%.1f\n", sum);
}
