__kernel void class_means(__global const float *value, __global const int *label, __global float *mean, int n, int classes)
{
    const int c = get_global_id(0);
    if (c >= classes) return;
    float sum = 0.0f;
    int count = 0;
    for (int i = 0; i < n; i++)
        if (label[i] == c) {
            sum += value[i];
            count++;
        }
    mean[c] = sum / count;
}
