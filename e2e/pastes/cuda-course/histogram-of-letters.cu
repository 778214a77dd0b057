#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
enum { BINS = 256, LENGTH = 5000 };

__global__ void histogram(const unsigned char *text, long size, unsigned int *bins)
{
    __shared__ unsigned int own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (long i = threadIdx.x + blockIdx.x * blockDim.x; i < size; i += blockDim.x * gridDim.x) atomicAdd(&own[text[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main()
{
    srand(7);
    unsigned char *text = (unsigned char *)malloc(LENGTH), *dText;
    for (int i = 0; i < LENGTH; i++) text[i] = 'a' + rand() % 26;
    unsigned int bins[BINS], *dBins;
    cudaMalloc((void **)&dText, LENGTH);
    cudaMemcpy(dText, text, LENGTH, cudaMemcpyHostToDevice);
    cudaMalloc((void **)&dBins, BINS * sizeof(int));
    cudaMemset(dBins, 0, BINS * sizeof(int));
    int sms;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    histogram<<<sms * 2, BINS>>>(dText, LENGTH, dBins);
    cudaMemcpy(bins, dBins, sizeof(bins), cudaMemcpyDeviceToHost);
    for (char c = 'a'; c <= 'c'; c++) printf("%c: %u\n", c, bins[c]);
}
