// The kernels of kernels.cu with the same division of work, and as few barriers as that allows.
__kernel void reduce(__global float* out, __global const float* in, int count) {
    __local float sums[256];
    int thread = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < count / 4; i += get_global_size(0)) {
        float4 quad = vload4(i, in);
        sum += (quad.x + quad.y) + (quad.z + quad.w);
    }
    sums[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread == 0) {
        for (int other = 1; other < 256; other++) sum += sums[other];
        out[get_group_id(0)] = sum;
    }
}

__kernel void softmax(__global float* out, __global const float* in, int count) {
    __local float tops[256], sums[256];
    int thread = get_local_id(0), first = thread / 32 * 32;
    int start = (get_group_id(0) * 8 + thread / 32) * 1024 + thread % 32;
    int end = start < count ? 1024 : 0;
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < end; i += 32) top = fmax(top, in[start + i]);
    tops[thread] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int lane = 0; lane < 32; lane++) top = fmax(top, tops[first + lane]);
    for (int i = 0; i < end; i += 32) sum += out[start + i] = exp(in[start + i] - top);
    sums[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (int lane = 0; lane < 32; lane++) sum += sums[first + lane];
    for (int i = 0; i < end; i += 32) out[start + i] /= sum;
}
