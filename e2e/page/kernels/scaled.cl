kernel void scaled(global const int *values, global int *sums, local int *part, int count, int factor) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    part[me] = at < count ? values[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        if (me < gap) part[me] += part[me + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) sums[get_group_id(0)] = part[0] * factor;
}
