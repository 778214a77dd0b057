kernel void squares(global const float* A, global float* B, float mean, int count) {
	int id = get_global_id(0);
	if (id < count) B[id] = (A[id] - mean) * (A[id] - mean);
}

kernel void spread(global const float* A, global float* B, local float* scratch) {
	int lid = get_local_id(0);
	scratch[lid] = A[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int i = get_local_size(0) / 2; i > 0; i /= 2) {
		if (lid < i) scratch[lid] += scratch[lid + i];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (lid == 0) B[0] += scratch[0];
}
