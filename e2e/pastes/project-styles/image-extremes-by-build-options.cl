__kernel void min_max(__global const uchar * srcptr, int src_step, int src_offset, int cols,
                      int total, int groupnum, __global uchar * dstptr)
{
    int lid = get_local_id(0);
    int gid = get_group_id(0);
    __local srcT lows[WGS2_ALIGNED], highs[WGS2_ALIGNED];
    srcT low = FLT_MAX, high = -FLT_MAX;

    for (int id = get_global_id(0), grain = groupnum * WGS; id < total; id += grain)
    {
        int at = mad24(id / cols, src_step, mad24(id % cols, (int)sizeof(srcT), src_offset));
        srcT value = *(__global const srcT *)(srcptr + at);
        low = min(low, value);
        high = max(high, value);
    }
    if (lid < WGS2_ALIGNED) { lows[lid] = low; highs[lid] = high; }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid >= WGS2_ALIGNED)
    {
        lows[lid - WGS2_ALIGNED] = min(lows[lid - WGS2_ALIGNED], low);
        highs[lid - WGS2_ALIGNED] = max(highs[lid - WGS2_ALIGNED], high);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int half_size = WGS2_ALIGNED >> 1; half_size > 0; half_size >>= 1)
    {
        if (lid < half_size)
        {
            lows[lid] = min(lows[lid], lows[lid + half_size]);
            highs[lid] = max(highs[lid], highs[lid + half_size]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
    {
        ((__global srcT *)dstptr)[gid] = lows[0];
        ((__global srcT *)dstptr)[groupnum + gid] = highs[0];
    }
}
