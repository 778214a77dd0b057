#ifndef FLT_MAX
#define FLT_MAX 3.40282347e+38
#endif

__kernel void
assign_points(__global float *feature, __global float *centres, __global int *membership,
              int npoints, int ncentres, int nfeatures)
{
    unsigned int point = get_global_id(0);
    if (point < npoints)
    {
        int index = 0;
        float nearest = FLT_MAX;
        for (int i = 0; i < ncentres; i++) {
            float dist = 0;
            for (int l = 0; l < nfeatures; l++) {
                float d = feature[l * npoints + point] - centres[i * nfeatures + l];
                dist += d * d;
            }
            if (dist < nearest) { nearest = dist; index = i; }
        }
        membership[point] = index;
    }
}
