/** Cooperative groups, written in CUDA over barriers and shuffles. What they do is shown where they are called. */
import type { Device } from './device';

const SHUFFLED_WHOLE = [
  'bool',
  'char',
  'unsigned char',
  'short',
  'unsigned short',
  'int',
  'unsigned',
  'long',
  'unsigned long',
  'float',
  'double',
  'half',
  'nv_bfloat16',
];

const FOLDS = {
  plus: 'a + b',
  less: 'b < a ? b : a',
  greater: 'a < b ? b : a',
  bit_and: 'a & b',
  bit_or: 'a | b',
  bit_xor: 'a ^ b',
};

/** A struct goes a word at a time. */
function shuffleOf(suffix: string): string {
  const call = (value: string): string => `__shfl${suffix}_sync(mask, ${value}, by, width)`;
  return `
    template <class T> __device__ T shuffle${suffix}(lanes mask, T value, unsigned by, unsigned width) {
      if constexpr (is_number<T>::value) return ${call('value')};
      else {
        static_assert(sizeof(T) % 4 == 0, "A struct that is shuffled must be a whole number of words.");
        T result = value;
        for (unsigned at = 0; at < sizeof(T) / 4; at++) ((unsigned *)&result)[at] = ${call('((unsigned *)&value)[at]')};
        return result;
      }
    }`;
}

const SIZE = '__device__ unsigned num_threads() const { return size(); }';

export function cooperativeGroups({ warpSize }: Device): string {
  const wide = warpSize === 64 ? 'll' : '';
  return `
namespace cooperative_groups {
  namespace details {
    using lanes = ${wide ? 'unsigned long' : 'unsigned'};
    template <class T> struct is_number : std::false_type {};
    ${SHUFFLED_WHOLE.map((type) => `template <> struct is_number<${type}> : std::true_type {};`).join('\n')}
    ${['', '_up', '_down', '_xor'].map(shuffleOf).join('')}
    __device__ unsigned lane() { return __thread_rank() % warpSize; }
    __device__ lanes below(unsigned count) { return count >= warpSize ? ~(lanes)0 : ((lanes)1 << count) - 1; }
    __device__ lanes run(unsigned size) { return below(size) << (lane() - lane() % size); }
  }

  struct thread_group {
    unsigned threads, rank;
    details::lanes mask;
    __device__ unsigned size() const { return threads; }
    ${SIZE}
    __device__ unsigned thread_rank() const { return rank; }
    __device__ void sync() const { ${wide ? '__syncthreads();' : 'if (mask == 0) __syncthreads(); else __syncwarp(mask);'} }
  };

  struct thread_block {
    static __device__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __device__ unsigned num_threads() { return size(); }
    static __device__ unsigned thread_rank() { return __thread_rank(); }
    static __device__ uint3 group_index() { return blockIdx; }
    static __device__ uint3 thread_index() { return threadIdx; }
    static __device__ uint3 group_dim() { return blockDim; }
    static __device__ uint3 dim_threads() { return blockDim; }
    static __device__ void sync() { __syncthreads(); }
    __device__ operator thread_group() const { return {size(), thread_rank(), 0}; }
  };

  struct grid_group {
    static __device__ unsigned long num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
    static __device__ unsigned long block_rank() { return __block_rank(); }
    static __device__ unsigned long size() { return num_blocks() * thread_block::size(); }
    static __device__ unsigned long num_threads() { return size(); }
    static __device__ unsigned long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static __device__ uint3 block_index() { return blockIdx; }
    static __device__ uint3 dim_blocks() { return gridDim; }
    static __device__ uint3 group_dim() { return gridDim; }
    static __device__ bool is_valid() { return true; }
    static __device__ void sync() { grid_sync(); }
  };

  template <unsigned N, class Parent = void> struct thread_block_tile {
    unsigned tile, tiles;
    static __device__ details::lanes mask() { if constexpr (N == warpSize) return ~(details::lanes)0; else return details::run(N); }
    static constexpr __device__ unsigned size() { return N; }
    static constexpr __device__ unsigned num_threads() { return N; }
    static __device__ unsigned thread_rank() { return __thread_rank() % N; }
    __device__ unsigned meta_group_rank() const { return tile; }
    __device__ unsigned meta_group_size() const { return tiles; }
    static __device__ void sync() { __syncwarp(mask()); }
    ${['', '_up', '_down', '_xor']
      .map(
        (suffix) =>
          `template <class T> static __device__ T shfl${suffix}(T value, unsigned by) { return details::shuffle${suffix}(mask(), value, by, N); }`,
      )
      .join('\n')}
    static __device__ int any(bool holds) { return __any_sync(mask(), holds); }
    static __device__ int all(bool holds) { return __all_sync(mask(), holds); }
    static __device__ details::lanes ballot(bool holds) { return __ballot_sync(mask(), holds) >> (details::lane() - thread_rank()); }
    template <class T> static __device__ details::lanes match_any(T value) { return __match_any_sync(mask(), value) >> (details::lane() - thread_rank()); }
    __device__ operator thread_group() const { return {N, thread_rank(), mask()}; }
  };

  struct coalesced_group {
    details::lanes mask;
    __device__ unsigned size() const { return __popc${wide}(mask); }
    ${SIZE}
    __device__ unsigned thread_rank() const { return __popc${wide}(mask & details::below(details::lane())); }
    __device__ void sync() const { __syncwarp(mask); }
    template <class T> __device__ T shfl(T value, unsigned rank) const {
      details::lanes rest = mask;
      for (unsigned skipped = rank % size(); skipped > 0; skipped--) rest &= rest - 1;
      return details::shuffle(mask, value, __ffs${wide}(rest) - 1, warpSize);
    }
    template <class T> __device__ T shfl_up(T value, unsigned by) const { return shfl(value, thread_rank() - (thread_rank() >= by ? by : 0)); }
    template <class T> __device__ T shfl_down(T value, unsigned by) const { return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0)); }
    __device__ int any(bool holds) const { return __any_sync(mask, holds); }
    __device__ int all(bool holds) const { return __all_sync(mask, holds); }
    __device__ operator thread_group() const { return {size(), thread_rank(), mask}; }
  };

  __device__ thread_block this_thread_block() { return {}; }
  __device__ grid_group this_grid() { return {}; }
  __device__ coalesced_group coalesced_threads() { return {__activemask()}; }
  template <unsigned N, class Parent> __device__ thread_block_tile<N> tiled_partition(Parent parent) {
    static_assert(N > 0 && warpSize % N == 0, "A tile must divide a warp here.");
    return {parent.thread_rank() / N, (parent.size() + N - 1) / N};
  }
  __device__ thread_group tiled_partition(thread_group parent, unsigned size) { return {size, parent.rank % size, details::run(size)}; }
  template <class Group> __device__ void sync(Group group) { group.sync(); }
  template <class Group> __device__ void synchronize(Group group) { group.sync(); }
  template <class Group> __device__ auto thread_rank(Group group) { return group.thread_rank(); }
  template <class Group> __device__ auto group_size(Group group) { return group.size(); }

  ${Object.entries(FOLDS)
    .map(
      ([name, result]) =>
        `template <class T> struct ${name} { __device__ T operator()(T a, T b) const { return ${result}; } };`,
    )
    .join('\n')}

  template <class Group, class T, class Fold> __device__ T inclusive_scan(Group group, T value, Fold fold) {
    for (unsigned reach = 1; reach < group.size(); reach *= 2) {
      T lower = group.shfl_up(value, reach);
      if (group.thread_rank() >= reach) value = fold(lower, value);
    }
    return value;
  }
  template <class Group, class T, class Fold> __device__ T exclusive_scan(Group group, T value, Fold fold) {
    T lower = group.shfl_up(inclusive_scan(group, value, fold), 1);
    return group.thread_rank() == 0 ? T{} : lower;
  }
  template <class Group, class T> __device__ T inclusive_scan(Group group, T value) { return inclusive_scan(group, value, plus<T>()); }
  template <class Group, class T> __device__ T exclusive_scan(Group group, T value) { return exclusive_scan(group, value, plus<T>()); }
  template <unsigned N, class T, class Fold> __device__ T reduce(thread_block_tile<N> tile, T value, Fold fold) {
    for (unsigned reach = N / 2; reach > 0; reach /= 2) value = fold(value, tile.shfl_xor(value, reach));
    return value;
  }
  template <class T, class Fold> __device__ T reduce(coalesced_group group, T value, Fold fold) {
    return group.shfl(inclusive_scan(group, value, fold), group.size() - 1);
  }
}`;
}
