// The lesser and greater of two numbers, where -0 is less than +0. NVIDIA's and AMD's instructions
// agree, and other devices may return either zero.

//@ cu2cl_fminf
float cu2cl_fminf(float x, float y) {
#if !defined(__NV_CL_C_VERSION) && !defined(__AMDGCN__)
    if (x == y) return as_float(as_uint(x) | as_uint(y));  // -0 is less than +0.
#endif
    return fmin(x, y);
}

//@ cu2cl_fmaxf
float cu2cl_fmaxf(float x, float y) {
#if !defined(__NV_CL_C_VERSION) && !defined(__AMDGCN__)
    if (x == y) return as_float(as_uint(x) & as_uint(y));  // -0 is less than +0.
#endif
    return fmax(x, y);
}

//@ cu2cl_fmin +doubles
double cu2cl_fmin(double x, double y) {
#if !defined(__NV_CL_C_VERSION) && !defined(__AMDGCN__)
    if (x == y) return as_double(as_ulong(x) | as_ulong(y));  // -0 is less than +0.
#endif
    return fmin(x, y);
}

//@ cu2cl_fmax +doubles
double cu2cl_fmax(double x, double y) {
#if !defined(__NV_CL_C_VERSION) && !defined(__AMDGCN__)
    if (x == y) return as_double(as_ulong(x) & as_ulong(y));  // -0 is less than +0.
#endif
    return fmax(x, y);
}
