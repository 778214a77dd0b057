void gather(__local float* slots, __global float* partial)
{
   if (get_local_id(0) == 0) {
      float sum = 0.0f;
      for (int i = 0; i < get_local_size(0); i++) sum += slots[i];
      partial[get_group_id(0)] = sum;
   }
}

__kernel void quarter_circle(const int per_item, const float width, __local float* slots, __global float* partial)
{
   int from = get_global_id(0) * per_item;
   float area = 0.0f;
   for (int i = from; i < from + per_item; i++) {
      float x = (i + 0.5f) * width;
      area += 4.0f / (1.0f + x * x);
   }
   slots[get_local_id(0)] = area;
   barrier(CLK_LOCAL_MEM_FENCE);
   gather(slots, partial);
}
