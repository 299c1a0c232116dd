// Due: 1000 1000 1000 1000. Rusticl reads through the null pointer that ends the list, and crashes.
__kernel void k(__global int* out, __global const int* null) {
    int sum = 1000;
    for (__global const ulong* node = (__global ulong*)out + 64; node; sum += node != 0)
        node = (__global const ulong*)*node;
    out[get_local_id(0)] = sum;
}
