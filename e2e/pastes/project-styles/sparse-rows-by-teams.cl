#ifdef SINGLE_PRECISION
#define FPTYPE float
#else
#define FPTYPE float
#endif
#define TEAM 32

__kernel void
csr_times_vector(__global const FPTYPE * restrict val,
                 __global const FPTYPE * restrict vec,
                 __global const int * restrict cols,
                 __global const int * restrict rowStarts,
                 const int dim, __global FPTYPE * restrict out)
{
    int t = get_local_id(0);
    int id = t & (TEAM-1);
    int teams = get_local_size(0) / TEAM;
    int myRow = (get_group_id(0) * teams) + (t / TEAM);

    __local FPTYPE sums[128];
    FPTYPE mine = 0;
    if (myRow < dim)
    {
        for (int j = rowStarts[myRow] + id; j < rowStarts[myRow+1]; j += TEAM)
            mine += val[j] * vec[cols[j]];
    }
    sums[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int gap = TEAM / 2; gap > 0; gap >>= 1)
    {
        if (id < gap) sums[t] += sums[t + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0 && myRow < dim)
        out[myRow] = sums[t];
}
