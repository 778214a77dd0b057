#include <iostream>
#include <iomanip>
#include <numeric>
#include <random>
#include <algorithm>
#include <string>
#include <vector>

__global__ void total(const int *in, int *out, int n)
{
    __shared__ int cell[128];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    cell[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s) cell[t] += cell[t + s];
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, cell[0]);
}

template <typename T>
class DeviceArray {
public:
    explicit DeviceArray(std::size_t count) : count_(count) { cudaMalloc(&data_, bytes()); }
    ~DeviceArray() { cudaFree(data_); }
    DeviceArray(const DeviceArray &) = delete;
    void upload(const std::vector<T> &from) { cudaMemcpy(data_, from.data(), bytes(), cudaMemcpyHostToDevice); }
    std::vector<T> download() const {
        std::vector<T> to(count_);
        cudaMemcpy(to.data(), data_, bytes(), cudaMemcpyDeviceToHost);
        return to;
    }
    T *get() const noexcept { return data_; }
private:
    std::size_t bytes() const { return count_ * sizeof(T); }
    T *data_{nullptr};
    std::size_t count_;
};

static void report(const std::string &label, long value) { std::cout << std::left << std::setw(6) << label + ":" << value << std::endl; }

int main()
{
    constexpr std::size_t n{1000};
    std::mt19937 engine(42);
    std::uniform_int_distribution<int> die(1, 6);
    std::vector<int> rolls(n);
    std::generate(rolls.begin(), rolls.end(), [&]() { return die(engine); });

    DeviceArray<int> in(n), out(1);
    in.upload(rolls);
    out.upload({0});
    auto blocksFor = [](std::size_t count, unsigned threads) -> unsigned { return (count + threads - 1) / threads; };
    total<<<blocksFor(n, 128), 128>>>(in.get(), out.get(), static_cast<int>(n));
    report("gpu", out.download().front());
    report("cpu", std::accumulate(std::begin(rolls), std::end(rolls), 0L));
}
