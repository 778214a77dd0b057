__kernel void lowest_of_run(__global const float *in, const int run, const int length, __global float *lowest)
{
    const int end = min((int)(get_global_id(0) + 1) * run, length);
    float low = INFINITY;
    for (int i = get_global_id(0) * run; i < end; i++) low = fmin(low, in[i]);
    lowest[get_group_id(0)] = low;
}
