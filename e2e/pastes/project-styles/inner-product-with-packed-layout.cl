__kernel void inner_product_stage(
          __global const float * first, uint4 layout1,
          __global const float * second, uint4 layout2,
          __local float * buffer,
          __global float * group_results)
{
  unsigned int chunk = get_local_size(0) * ((layout1.z - 1) / get_global_size(0) + 1);
  unsigned int begin = chunk * get_group_id(0);
  unsigned int end = min(begin + chunk, layout1.z);

  float tmp = 0;
  for (unsigned int i = begin + get_local_id(0); i < end; i += get_local_size(0))
    tmp += first[i*layout1.y+layout1.x] * second[i*layout2.y+layout2.x];
  buffer[get_local_id(0)] = tmp;

  for (unsigned int stride = get_local_size(0)/2; stride > 0; stride /= 2)
  {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < stride)
      buffer[get_local_id(0)] += buffer[get_local_id(0)+stride];
  }
  if (get_local_id(0) == 0)
    group_results[get_group_id(0)] = buffer[0];
}
