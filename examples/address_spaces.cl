// One function called with pointers into three kinds of memory becomes three.

float mean_global(__global const float* values, int count) {
    float sum = 0;
    for (__global const float* p = values; p < values + count; p++) sum += *p;
    return sum / count;
}

float mean_local(__local const float* values, int count) {
    float sum = 0;
    for (__local const float* p = values; p < values + count; p++) sum += *p;
    return sum / count;
}

float mean_private(const float* values, int count) {
    float sum = 0;
    for (const float* p = values; p < values + count; p++) sum += *p;
    return sum / count;
}

// Averages groups of four, then the groups of a block, and blends that with the previous result.
__kernel void average(__global const float* in, __global float* out) {
    __local float groups[32] __attribute__((aligned(16)));
    int i = get_global_id(0);
    groups[get_local_id(0)] = mean_global(in + 4 * i, 4);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        float both[2] = {mean_local(groups, 32), out[get_group_id(0)]};
        out[get_group_id(0)] = mean_private(both, 2);
    }
}
