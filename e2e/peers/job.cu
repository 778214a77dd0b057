// What a job in CUDA begins with. It lets nvcc compile the benchmark's own OpenCL kernels, which fill the input and
// fold the partial results, and times the job as the benchmark does.
#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define __kernel __global__
#define __global
#define get_local_id(_) threadIdx.x
#define get_group_id(_) blockIdx.x
#define get_global_id(_) (blockIdx.x * blockDim.x + threadIdx.x)
#define get_global_size(_) (gridDim.x * blockDim.x)

template <class T> __device__ T warp_sum(T value) {
  for (int by = 16; by > 0; by /= 2) value += __shfl_xor_sync(~0u, value, by);
  return value;
}

template <class T> __device__ T work_group_reduce_add(T value) {
  __shared__ T parts[32];
  unsigned lane = threadIdx.x % 32;
  parts[threadIdx.x / 32] = warp_sum(value);
  __syncthreads();
  return warp_sum(lane < blockDim.x / 32 ? parts[lane] : 0);
}

namespace job {

constexpr int SAMPLES = 9;
std::vector<void *> buffers;

void check(cudaError_t status) {
  if (status != cudaSuccess) fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status)), exit(1);
}

void add(size_t bytes, std::vector<unsigned char> initial) {
  check(cudaMalloc(&buffers.emplace_back(), bytes));
  check(cudaMemcpy(buffers.back(), initial.data(), initial.size(), cudaMemcpyHostToDevice));
}

struct buffer {
  int index;
  template <class T> operator T *() const { return (T *)buffers[index]; }
};

template <class Work> double batch(int repeats, Work work) {
  cudaEvent_t start, end;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&end));
  check(cudaEventRecord(start));
  for (int repeat = 0; repeat < repeats; repeat++) work();
  check(cudaEventRecord(end));
  check(cudaEventSynchronize(end));
  check(cudaGetLastError());
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, start, end));
  return milliseconds / 1e3 / repeats;
}

// Prints JSON with the seconds for one run in each sample, and the answer's bits.
void time(int repeats, void (*restore)(), void (*run)(), int answer) {
  auto whole = [&] { restore(), run(); };
  batch(2 * repeats, whole);
  double overhead = batch(repeats, restore) - batch(repeats, [] {});
  for (int sample = 0; sample < SAMPLES; sample++)
    printf("%s%g", sample ? "," : "{\"seconds\":[", batch(repeats, whole) - overhead);
  unsigned bits;
  cudaDeviceProp device;
  check(cudaMemcpy(&bits, buffers[answer], sizeof bits, cudaMemcpyDeviceToHost));
  check(cudaGetDeviceProperties(&device, 0));
  printf("],\"bits\":%u,\"device\":\"%s\"}\n", bits, device.name);
}

}  // namespace job
