__kernel void sum_pairs(__global const FPTYPE *g_in, __global FPTYPE *g_out, __local FPTYPE* sdata, const unsigned int n)
{
    const unsigned int tid = get_local_id(0);
    const unsigned int blockSize = get_local_size(0);
    const unsigned int gridSize = blockSize*2*get_num_groups(0);
    unsigned int i = get_group_id(0)*blockSize*2 + tid;

    sdata[tid] = 0;
    while (i < n)
    {
        sdata[tid] += g_in[i] + g_in[i+blockSize];
        i += gridSize;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (unsigned int s = blockSize / 2; s > 0; s >>= 1)
    {
        if (tid < s) sdata[tid] += sdata[tid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (tid == 0) g_out[get_group_id(0)] = sdata[0];
}
