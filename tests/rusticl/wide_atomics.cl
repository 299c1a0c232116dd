// With atomics on 64 bits: 0 32 0 0. Rusticl lacks the extension, and does not build this.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
__kernel void k(__global long* out, __global const int* null) {
    atom_add(out, 1L << 32);
}
