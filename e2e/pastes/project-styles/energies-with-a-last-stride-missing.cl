/**
 * Add up the energy that each thread has found.
 */
__kernel void sumEnergy(__global const mixed* restrict energyBuffer, __global mixed* restrict energy, int bufferSize,
        int workGroupSize, __local mixed* tempBuffer) {
    const unsigned int thread = get_local_id(0);
    mixed sum = 0;
    for (unsigned int index = get_global_id(0); index < bufferSize; index += get_global_size(0))
        sum += energyBuffer[index];
    tempBuffer[thread] = sum;
    for (int offset = workGroupSize/2; offset > 1; offset /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (thread < offset)
            tempBuffer[thread] += tempBuffer[thread+offset];
    }
    if (thread == 0)
        energy[get_group_id(0)] = tempBuffer[0];
}
