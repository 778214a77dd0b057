#define LEVELS 256

__kernel void grey_levels(__global const uchar *pixels, const uint count, __global uint *histogram)
{
    __local uint bins[LEVELS];
    const uint lid = get_local_id(0), size = get_local_size(0);

    for (uint b = lid; b < LEVELS; b += size) bins[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&bins[pixels[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint b = lid; b < LEVELS; b += size)
        if (bins[b]) atomic_add(&histogram[b], bins[b]);
}
