#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>
namespace cg = cooperative_groups;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
#define ALL 0xffffffffu

template <class T> __device__ void absorb(uint &h, T x) {
  if constexpr (sizeof(T) == 8) h = h * 31 + (uint)(x ^ (x >> 32));
  else h = h * 31 + (uint)x + std::is_signed<T>::value;
}
template <> __device__ void absorb<float>(uint &h, float x) { absorb(h, x == 0 ? 0 : __float_as_uint(x)); }
template <> __device__ void absorb<double>(uint &h, double x) { absorb(h, x == 0 ? 0 : __double_as_longlong(x)); }

template <int N> struct Power { static constexpr uint value = 3 * Power<N - 1>::value; };
template <> struct Power<0> { static constexpr uint value = 1; };
template <class T> struct Larger { __device__ T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct Differing { __device__ T operator()(T a, T b) const { return a ^ b; } };

template <class T, int N> struct Ring {
  T cells[N];
  __device__ explicit Ring(T first) { for (int i = 0; i < N; i++) cells[i] = first ^ i; }
  __device__ T &operator[](uint at) { return cells[at % N]; }
  __device__ T operator[](uint at) const { return cells[at % N]; }
  __device__ Ring &operator^=(T bits) { for (int i = 0; i < N; i++) cells[i] ^= bits; return *this; }
};

template <int WIDTH, class T, class Fold> __device__ T folded(T value, Fold fold) {
#pragma unroll
  for (int by = WIDTH / 2; by > 0; by /= 2) value = fold(value, __shfl_xor_sync(ALL, value, by, WIDTH));
  return value;
}
