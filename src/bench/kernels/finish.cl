// Folds the partial results that a kernel leaves. With INDEX, they are indices into `data`.
#if defined(SUM)
#define COMBINE mine + next
#define REDUCE work_group_reduce_add
#elif defined(PRODUCT)
#define COMBINE mine * next
#elif defined(MIN)
#define COMBINE next < mine ? next : mine
#define REDUCE work_group_reduce_min
#elif defined(MAX)
#define COMBINE next > mine ? next : mine
#define REDUCE work_group_reduce_max
#endif

__kernel void finish(
#ifdef INDEX
    __global const INDEX *partial, __global const T *data, uint length,
#else
    __global const T *partial,
#endif
    __global T *out, uint n, T neutral) {
  T mine = neutral;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
#ifdef INDEX
    if (partial[i] < 0 || partial[i] >= length) continue;
    T next = data[(uint)partial[i]];
#else
    T next = partial[i];
#endif
    mine = COMBINE;
  }

#ifdef REDUCE
  mine = REDUCE(+mine);
#else
  __local T tile[GROUP_SIZE];
  tile[get_local_id(0)] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 1; get_local_id(0) == 0 && i < GROUP_SIZE; i++) {
    T next = tile[i];
    mine = COMBINE;
  }
#endif
  if (get_local_id(0) == 0) out[get_group_id(0)] = mine;
}
