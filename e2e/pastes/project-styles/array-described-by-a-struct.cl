typedef struct {
    long dims[4];
    long strides[4];
    long offset;
} ArrayInfo;

#define DIMX 32
#define ROWS 4

kernel void reduce_first_axis(global float *oData, ArrayInfo oInfo, const global float *iData, ArrayInfo iInfo) {
    const uint lidx = get_local_id(0);
    const uint lidy = get_local_id(1);
    const uint yid  = get_group_id(1) * ROWS + lidy;
    const bool cond = yid < iInfo.dims[1];

    iData += yid * iInfo.strides[1] + iInfo.offset;
    oData += yid * oInfo.strides[1] + oInfo.offset;

    local float s_val[DIMX * ROWS];
    float out_val = 0;
    for (int id = lidx; cond && id < iInfo.dims[0]; id += DIMX) out_val += iData[id];

    local float *row = s_val + lidy * DIMX;
    row[lidx] = out_val;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int n = DIMX / 2; n > 0; n >>= 1) {
        if (lidx < n) row[lidx] += row[lidx + n];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (cond && lidx == 0) oData[0] = row[0];
}
