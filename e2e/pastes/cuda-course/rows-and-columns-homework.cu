#include <stdio.h>
#define cudaCheckErrors(msg) \
    do { \
        cudaError_t __err = cudaGetLastError(); \
        if (__err != cudaSuccess) { \
            fprintf(stderr, "Fatal error: %s (%s at %s:%d)\n", msg, cudaGetErrorString(__err), __FILE__, __LINE__); \
            exit(1); \
        } \
    } while (0)

const size_t SIDE = 16384;
const int block_size = 256;

__global__ void column_sums(const float *A, float *sums, size_t side) {
  int idx = threadIdx.x + blockDim.x * blockIdx.x;
  if (idx < side) {
    float sum = 0.0f;
    for (size_t i = 0; i < side; i++) sum += A[idx + side * i];
    sums[idx] = sum;
  }
}

bool validate(float *data, size_t sz) {
  for (size_t i = 0; i < sz; i++)
    if (data[i] != (float)sz) { printf("mismatch at %lu\n", i); return false; }
  return true;
}

int main() {
  float *h_A = new float[SIDE * SIDE], *h_sums = new float[SIDE](), *d_A, *d_sums;
  for (int i = 0; i < SIDE * SIDE; i++) h_A[i] = 1.0f;
  cudaMalloc(&d_A, SIDE * SIDE * sizeof(float));
  cudaMalloc(&d_sums, SIDE * sizeof(float));
  cudaCheckErrors("cudaMalloc failure");
  cudaMemcpy(d_A, h_A, SIDE * SIDE * sizeof(float), cudaMemcpyHostToDevice);
  column_sums<<<(SIDE + block_size - 1) / block_size, block_size>>>(d_A, d_sums, SIDE);
  cudaCheckErrors("kernel launch failure");
  cudaMemcpy(h_sums, d_sums, SIDE * sizeof(float), cudaMemcpyDeviceToHost);
  if (!validate(h_sums, SIDE)) return -1;
  printf("column sums correct!\n");
  return 0;
}
