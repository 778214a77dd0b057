#include "range.h"
#include "not-here.h"

// */ </pre></script><img src=x onerror="document.title='lost'"> ??/ "quoted" {{results}} 合计
__kernel void awkward(__global const long *in, __global long *out, __local long *work, Range range, float4 scale) {
  uint me = get_local_id(0), at = get_global_id(0);
  work[me] = at >= range.from && at < range.to ? in[at] * (long)scale.w : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
    if (me < stride) work[me] = JOIN(work[me], work[me + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0) out[get_group_id(0)] = work[0];
  if (at == 0) printf("</script> %d%%\n", 7);
}

__kernel void unfinished(__global int *out) { *out = missing; }
