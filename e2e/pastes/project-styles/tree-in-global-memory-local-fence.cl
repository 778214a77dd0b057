__kernel void fold_in_place(__global float* vec, __global float* sum)
{
    int idx = get_global_id(0);
    int me = get_local_id(0);

    for(unsigned int stride = get_local_size(0) / 2; stride > 0u; stride >>= 1)
    {
        if(me < stride)
            vec[idx] += vec[idx + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if(me == 0u)
        sum[get_group_id(0)] = vec[idx];
}
