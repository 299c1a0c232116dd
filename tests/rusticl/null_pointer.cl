// Due: 1000 1000 1000 1000. Rusticl reads through the null pointer, and crashes.
__kernel void k(__global int* out, __global const int* null) {
    out[get_local_id(0)] += null ? *null : 1000;
}
