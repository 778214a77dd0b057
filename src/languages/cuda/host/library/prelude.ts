/** The part of the standard library and of CUDA's headers that is written in C++, and run like the user's code. */
import { NARROW_TYPES, VECTOR_TYPES } from '../../vector-types';

const VECTORS = VECTOR_TYPES.map(({ type: { name, fields }, scalar }) => {
  const lanes = fields.map((field) => field.name);
  const parameters = lanes.map((lane) => `${scalar} ${lane}`).join();
  return `struct ${name} { ${scalar} ${lanes.join()}; }; ${name} make_${name}(${parameters}) { return {${lanes.join()}}; }`;
});

const NARROW_FLOATS = NARROW_TYPES.map(
  ({ narrow, names: [name, ...others] }) => `
  struct ${name} {
    ushort bits;
    ${name}() {}
    ${name}(float x) { bits = __to_bits("${narrow}", x); }
    operator float() { return __from_bits("${narrow}", bits); }
  };
  typedef ${name} ${others.join()};
  ${name} __float2${narrow}(float x) { return x; }
  ${name} __float2${narrow}_rn(float x) { return x; }
  float __${narrow}2float(${name} x) { return x; }`,
);

/** `__cells` is what a subscript reaches. */
const CONTAINERS = `
#define RANGE(count) \\
  size_t size() { return count; } bool empty() { return count == 0; } \\
  T *data() { return __cells; } T *begin() { return __cells; } T *end() { return __cells + count; } \\
  T *cbegin() { return __cells; } T *cend() { return __cells + count; } \\
  T &at(size_t i) { return __cells[i]; } T &front() { return __cells[0]; } T &back() { return __cells[count - 1]; } \\
  typedef T value_type; typedef T *iterator; typedef T *const_iterator; typedef size_t size_type;
template <class T, size_t N> struct array {
  T __cells[N];
  RANGE(N)
  void fill(T value) { __fill(__cells, N, value); }
};
template <class T> struct vector {
  T *__cells = 0;
  size_t __count = 0, __room = 0;
  RANGE(__count)
  vector() {}
  vector(size_t n) { resize(n); }
  vector(size_t n, T value) { resize(n, value); }
  vector(T *first, T *last) { assign(first, last); }
  vector(const vector &other) { assign(other.__cells, other.__cells + other.__count); }
  void operator=(const vector &other) { assign(other.__cells, other.__cells + other.__count); }
  void assign(T *first, T *last) { __cells = 0; __count = __room = 0; reserve(last - first); __count = __room; __copy(__cells, first, __count); }
  void assign(size_t n, T value) { __count = 0; resize(n, value); }
  void reserve(size_t n) {
    if (n <= __room) return;
    T *moved = (T *)__allocate(n * sizeof(T), this);
    if (__count) memcpy(moved, __cells, __count * sizeof(T));
    __cells = moved;
    __room = n;
  }
  void resize(size_t n, T value = T()) { reserve(n); if (n > __count) __fill(__cells + __count, n - __count, value); __count = n; }
  void push_back(T value) { if (__count == __room) reserve(2 * __room + 1); __cells[__count++] = value; }
  void emplace_back(T value) { push_back(value); }
  void pop_back() { __count--; }
  void clear() { __count = 0; }
  void swap(vector &other) { std::swap(__cells, other.__cells); std::swap(__count, other.__count); std::swap(__room, other.__room); }
};
template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A a, B b) { return {a, b}; }
template <class T> struct unique_ptr {
  auto __cells;
  unique_ptr(auto given = nullptr) { __cells = given; }
  auto get() { return __cells; }
};`;

const ALGORITHMS = `
#define EACH for (; first != last; ++first)
auto begin(auto &range) { return __is_record(range) ? range.begin() : range + 0; }
auto end(auto &range) { return __is_record(range) ? range.end() : range + sizeof(range) / sizeof(range[0]); }
auto &move(auto &value) { return value; }
void swap(auto &a, auto &b) { auto kept = a; a = b; b = kept; }
template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T = auto> struct plus { T operator()(T a, T b) { return a + b; } };
template <class T = auto> struct multiplies { T operator()(T a, T b) { return a * b; } };
auto distance(auto first, auto last) { return last - first; }
auto abs(auto x) { return x < 0 ? -x : x; }
auto labs(long x) { return abs(x); }
auto llabs(long x) { return abs(x); }
template <class T> void fill_n(T *first, size_t n, auto value) { __fill(first, n, (T)value); }
void fill(auto first, auto last, auto value) { fill_n(first, last - first, value); }
void iota(auto first, auto last, auto value) { EACH *first = value++; }
void generate(auto first, auto last, auto &make) { EACH *first = make(); }
void generate_n(auto first, size_t n, auto &make) { generate(first, first + n, make); }
void for_each(auto first, auto last, auto visit) { EACH visit(*first); }
void copy(auto first, auto last, auto out) { EACH *out++ = *first; }
void transform(auto first, auto last, auto out, auto map) { EACH *out++ = map(*first); }
auto accumulate(auto first, auto last, auto total) { EACH total = total + *first; return total; }
auto accumulate(auto first, auto last, auto total, auto fold) { EACH total = fold(total, *first); return total; }
template <class T> T reduce(T *first, T *last) { return accumulate(first, last, T()); }
auto reduce(auto first, auto last, auto total) { return accumulate(first, last, total); }
auto inner_product(auto first, auto last, auto other, auto total) { EACH total = total + *first * *other++; return total; }
template <class T> void partial_sum(T *first, T *last, auto out) { T total = 0; EACH *out++ = total += *first; }
void inclusive_scan(auto first, auto last, auto out) { partial_sum(first, last, out); }
void exclusive_scan(auto first, auto last, auto out, auto total) { EACH { auto next = total + *first; *out++ = total; total = next; } }
auto max_element(auto first, auto last) { auto best = first; EACH if (*best < *first) best = first; return best; }
auto min_element(auto first, auto last) { auto best = first; EACH if (*first < *best) best = first; return best; }
long count(auto first, auto last, auto value) { long n = 0; EACH n += *first == value; return n; }
long count_if(auto first, auto last, auto test) { long n = 0; EACH n += test(*first); return n; }
bool equal(auto first, auto last, auto other) { EACH if (*first != *other++) return false; return true; }
template <class T> struct numeric_limits {
  static T max() { return __limit(T(), "max"); }
  static T min() { return __limit(T(), "min"); }
  static T lowest() { return __limit(T(), "lowest"); }
  static T epsilon() { return __limit(T(), "epsilon"); }
  static T infinity() { return INFINITY; }
};`;

const RANDOM = `
struct random_device { uint operator()() { return 5489; } };
struct mt19937 {
  uint stream;
  mt19937(uint value = 5489) { seed(value); }
  void seed(uint value) { stream = __seed_twister(value); }
  uint operator()() { return __twist(stream); }
};
typedef mt19937 default_random_engine, mt19937_64, minstd_rand;
template <class T = double> struct uniform_real_distribution {
  T low, high;
  uniform_real_distribution(T a = 0, T b = 1) : low(a), high(b) {}
  T operator()(auto &from) {
    T unit = __twist(from.stream) / (T)4294967296.0;
    if (sizeof(T) == 8) unit = (unit + __twist(from.stream)) / 4294967296.0;
    return unit * (high - low) + low;
  }
};
template <class T = int> struct uniform_int_distribution {
  T low, high;
  uniform_int_distribution(T a = 0, T b = INT_MAX) : low(a), high(b) {}
  T operator()(auto &from) { return low + (T)((ulong)__twist(from.stream) * ((ulong)high - low + 1) >> 32); }
};
template <class T = double> struct normal_distribution {
  T mean, deviation;
  normal_distribution(T a = 0, T b = 1) : mean(a), deviation(b) {}
  T operator()(auto &from) {
    return mean + deviation * sqrt(-2 * log((__twist(from.stream) + 1.0) / 4294967296.0)) * cos(__twist(from.stream) * M_PI / 2147483648.0);
  }
};`;

/** Every look at a clock finds it a millisecond later. */
const CLOCKS = `
long __milliseconds = 0;
const long CLOCKS_PER_SEC = 1000000, CLOCK_MONOTONIC = 1, CLOCK_REALTIME = 0;
typedef long clock_t, time_t;
struct timeval { long tv_sec, tv_usec; };
struct timespec { long tv_sec, tv_nsec; };
struct timezone { int tz_minuteswest, tz_dsttime; };
long clock() { return ++__milliseconds * 1000; }
long time(long *out = 0) { if (out) *out = 1; return 1; }
double omp_get_wtime() { return clock() * 1e-6; }
int gettimeofday(timeval *now, auto zone) { *now = {0, clock()}; return 0; }
int clock_gettime(int which, timespec *now) { *now = {0, clock() * 1000}; return 0; }
template <long N> struct __per { static const long second = N; };
typedef __per<1000> milli; typedef __per<1000000> micro; typedef __per<1000000000> nano;
template <class T, class Unit = __per<1>> struct duration {
  long nanos;
  duration(auto other = 0) { nanos = __is_record(other) ? other.nanos : other * 1e9 / Unit::second; }
  T count() { return nanos / (1e9 / Unit::second); }
  auto operator-(auto other) { return duration<long, nano>(nanos - other.nanos); }
  void operator+=(auto other) { nanos += other.nanos; }
};
typedef duration<long, nano> nanoseconds; typedef duration<long, micro> microseconds; typedef duration<long, milli> milliseconds;
template <class To> To duration_cast(auto from) { return To(from); }
struct steady_clock { typedef nanoseconds time_point; static nanoseconds now() { return nanoseconds(clock() * 1000); } };
typedef steady_clock high_resolution_clock, system_clock;`;

const STREAMS = `
struct __setting { string field; int value; };
struct ostream {
  int digits = 6, columns = 0, style = 'g', isLeft = 0, spellsTruth = 0, radix = 'd', pad = ' ';
  void precision(int n) { digits = n; }
  void width(int n) { columns = n; }
  void flush() {}
};
ostream cout, cerr, clog;
const string endl = "\\n", flush = "";
const __setting fixed = {"style", 'f'}, scientific = {"style", 'e'}, defaultfloat = {"style", 'g'}, left = {"isLeft", 1},
  right = {"isLeft", 0}, boolalpha = {"spellsTruth", 1}, hex = {"radix", 'x'}, dec = {"radix", 'd'};
__setting setprecision(int n) { return {"digits", n}; }
__setting setw(int n) { return {"columns", n}; }
__setting setfill(char c) { return {"pad", c}; }
const int stdout = 1, stderr = 2, EXIT_SUCCESS = 0, EXIT_FAILURE = 1, RAND_MAX = 2147483647;
int fflush(auto file) { return 0; }
int puts(auto text) { return printf("%s\\n", text); }
int fputs(auto text, auto file) { return fprintf(file, "%s", text); }
int putchar(int c) { return printf("%c", c); }`;

/** Few multiprocessors keep a grid that is sized by them small. */
const RUNTIME = `
typedef int cudaError_t, cudaError, cudaEvent_t, cudaStream_t, cudaMemcpyKind;
enum { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorInvalidConfiguration = 9 };
enum { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum { cudaDevAttrMaxThreadsPerBlock = 1024, cudaDevAttrWarpSize = 32, cudaDevAttrMultiProcessorCount = 4,
  cudaDevAttrMaxThreadsPerMultiProcessor = 2048, cudaDevAttrMaxSharedMemoryPerBlock = 49152,
  cudaDevAttrComputeCapabilityMajor = 9, cudaDevAttrComputeCapabilityMinor = 0 };
struct dim3 { uint x, y, z; dim3(uint a = 1, uint b = 1, uint c = 1) : x(a), y(b), z(c) {} };
struct cudaDeviceProp {
  char name[32] = "Stridewise simulator", gcnArchName[16] = "simulator";
  int major = 9, minor = 0, multiProcessorCount = 4, warpSize = __warp, maxThreadsPerBlock = 1024,
    maxThreadsPerMultiProcessor = 2048, maxBlocksPerMultiProcessor = 32, regsPerBlock = 65536, l2CacheSize = 1 << 22,
    clockRate = 1000000, memoryClockRate = 1000000, memoryBusWidth = 256, managedMemory = 1, concurrentManagedAccess = 1,
    canMapHostMemory = 1, deviceOverlap = 1, concurrentKernels = 1, cooperativeLaunch = 1, computeMode = 0,
    maxThreadsDim[3] = {1024, 1024, 64}, maxGridSize[3] = {2147483647, 65535, 65535};
  size_t totalGlobalMem = 1ul << 33, totalConstMem = 65536, sharedMemPerBlock = 49152, sharedMemPerMultiprocessor = 233472;
};
typedef cudaDeviceProp cudaDeviceProp_t;
int cudaGetDeviceProperties(cudaDeviceProp *found, int device) { *found = cudaDeviceProp(); return 0; }
int cudaDeviceGetAttribute(int *found, int attribute, int device) { *found = attribute; return 0; }
int cudaGetDevice(int *device) { *device = 0; return 0; }
int cudaGetDeviceCount(int *count) { *count = 1; return 0; }
int cudaEventElapsedTime(float *milliseconds, ...) { *milliseconds = 1; return 0; }
int cudaHostGetDevicePointer(void **found, void *host, ...) { *found = host; return 0; }
int cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, auto kernel, int threads, ...) { *blocks = min(32, 2048 / threads); return 0; }
int cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, ...) { *blocks = 8; *threads = 1024; return 0; }
int cudaGetSymbolAddress(void **found, auto &symbol) { *found = &symbol; return 0; }
int cudaMemcpyToSymbol(auto &symbol, void *from, size_t bytes, size_t offset = 0, ...) { return cudaMemcpy((char *)&symbol + offset, from, bytes, cudaMemcpyDefault); }
int cudaMemcpyFromSymbol(void *to, auto &symbol, size_t bytes, size_t offset = 0, ...) { return cudaMemcpy(to, (char *)&symbol + offset, bytes, cudaMemcpyDefault); }
bool checkCmdLineFlag(...) { return false; }`;

export const PRELUDE = [CONTAINERS, ALGORITHMS, RANDOM, CLOCKS, STREAMS, RUNTIME, ...VECTORS, ...NARROW_FLOATS].join(
  '\n',
);
