// With denormal floats: 8 8 8 0. Rusticl reports none, and gives 8 0 0 0: its operators keep them,
// and its functions do not.
__kernel void k(__global int* out, __global const int* null) {
    float tiny = as_float(out[4] + 4);
    out[0] = as_int(tiny * 2);
    out[1] = as_int(fma(tiny, 1.0f, tiny));
    out[2] = as_int(ldexp(tiny, 1));
}
