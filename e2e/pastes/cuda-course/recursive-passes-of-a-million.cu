#include <iostream>
#include <utility>
#include <vector>
using std::cout;
using std::vector;

template <unsigned int B, class T>
__global__ void pass(const T *in, T *out, unsigned int n)
{
    __shared__ T s[B];
    unsigned int t = threadIdx.x, i = blockIdx.x * 2 * B + t;
    s[t] = (i < n ? in[i] : 0) + (i + B < n ? in[i + B] : 0);
    __syncthreads();
    for (unsigned int k = B / 2; k > 0; k >>= 1) {
        if (t < k) s[t] += s[t + k];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

inline unsigned divUp(unsigned a, unsigned b) { return (a + b - 1) / b; }

template <class T> T sumAll(T *from, T *to, unsigned n)
{
    while (n > 1) {
        unsigned blocks = divUp(n, 2 * 64);
        pass<64><<<blocks, 64>>>(from, to, n);
        std::swap(from, to);
        n = blocks;
    }
    T result;
    cudaMemcpy(&result, from, sizeof(T), cudaMemcpyDeviceToHost);
    return result;
}

int main()
{
    unsigned n = 1000000;
    vector<long long> v(n, 3);
    long long *a, *b;
    cudaMalloc(&a, n * sizeof(long long));
    cudaMalloc(&b, n * sizeof(long long));
    cudaMemcpy(a, v.data(), n * sizeof(long long), cudaMemcpyHostToDevice);
    cout << (sumAll(a, b, n) == 3LL * n ? "ok" : "bad") << "\n";
}
