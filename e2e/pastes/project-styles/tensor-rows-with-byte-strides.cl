kernel void kernel_center_rows(
        global void * src0, ulong offset0,
        global float * dst, ulong offsetd,
        int ne00, int ne01, int ne02,
        ulong nb01, ulong nb02,
        local float * acc
) {
    src0 = (global void*)((global char*)src0 + offset0);
    dst = (global float*)((global char*)dst + offsetd);

    const int i02 = get_group_id(1);
    const int i01 = get_group_id(0);
    const int t = get_local_id(0);

    global float * x = (global float *)((global char *)src0 + i02*nb02 + i01*nb01);
    global float * y = dst + i02*ne01*ne00 + i01*ne00;

    acc[t] = 0.0f;
    for (int i00 = t; i00 < ne00; i00 += get_local_size(0)) {
        acc[t] += x[i00];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint h = get_local_size(0)/2; h > 0; h /= 2) {
        if (t < h) {
            acc[t] += acc[t + h];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float mean = acc[0] / ne00;
    for (int i00 = t; i00 < ne00; i00 += get_local_size(0)) {
        y[i00] = x[i00] - mean;
    }
}
