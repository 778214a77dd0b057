#define ROW_DIM 0
#define COL_DIM 1

// y = a * x, with a in column-major order, m rows by n columns
__kernel void gemv_sliced(__global const float * a, __global const float * x, __global float * y,
                          __local float * work, int m, int n)
{
  float sum = 0.0f;
  for (int k = get_global_id(COL_DIM); k < n; k += get_global_size(COL_DIM))
    sum += a[get_global_id(ROW_DIM) + m * k] * x[k];

  int rows = get_local_size(ROW_DIM);
  int cols = get_local_size(COL_DIM);
  int ii = get_local_id(ROW_DIM);
  int jj = get_local_id(COL_DIM);
  work[ii + rows * jj] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  while (cols > 1) {
    cols >>= 1;
    if (jj < cols) work[ii + rows * jj] += work[ii + rows * (jj + cols)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (jj == 0) y[get_global_id(ROW_DIM)] = work[ii];
}
