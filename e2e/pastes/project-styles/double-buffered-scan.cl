kernel void running_totals(global const int* A, global int* B, local int* from, local int* to) {
	int id = get_global_id(0);
	int lid = get_local_id(0);
	int N = get_local_size(0);
	local int *spare;

	from[lid] = A[id];
	barrier(CLK_LOCAL_MEM_FENCE);

	for (int i = 1; i < N; i *= 2) {
		if (lid >= i)
			to[lid] = from[lid] + from[lid - i];
		else
			to[lid] = from[lid];
		barrier(CLK_LOCAL_MEM_FENCE);

		spare = to;
		to = from;
		from = spare;
	}
	B[id] = from[lid];
}
