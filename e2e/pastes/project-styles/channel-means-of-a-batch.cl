#define BLOCK 64

__kernel void channel_mean_kernel(__global float *x, int batch, int filters, int spatial, __global float *mean)
{
    const int threads = BLOCK;
    __local float slots[BLOCK];

    int id = get_local_id(0);
    int filter = get_group_id(0);
    slots[id] = 0;

    int i, j;
    for(j = 0; j < batch; ++j){
        for(i = 0; i < spatial; i += threads){
            int index = j*spatial*filters + filter*spatial + i + id;
            slots[id] += (i+id < spatial) ? x[index] : 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if(id == 0){
        float total = 0;
        for(i = 0; i < threads; ++i) total += slots[i];
        mean[filter] = total / (spatial * batch);
    }
}
