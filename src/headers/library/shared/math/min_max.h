// CUDA's `min` and `max`. Mixed arguments are converted as for an operator, and a NaN loses.

#ifdef __CU2CL_HOST__
#define CU2CL_INTEGER(name, op, T) inline T name(T a, T b) { return a op b ? a : b; }
#define CU2CL_REAL(name, opencl_name, T) \
    inline T name(T a, T b) { return __builtin_##opencl_name(a, b); }
#else
#define CU2CL_INTEGER(name, op, T) CU2CL_REAL(name, name, T)
#define CU2CL_REAL(name, opencl_name, T) \
    [[cu2cl::opencl(#opencl_name), cu2cl::pure, cu2cl::fold, cu2cl::flushes]] \
    T name(T, T);
#endif

#define CU2CL_MIXED(name, Common, Other) \
    inline Common name(Common a, Other b) { return name(a, (Common)b); } \
    inline Common name(Other a, Common b) { return name((Common)a, b); }

#define CU2CL_OVERLOADS(name, op) \
    CU2CL_INTEGER(name, op, int) \
    CU2CL_INTEGER(name, op, unsigned) \
    CU2CL_INTEGER(name, op, long) \
    CU2CL_INTEGER(name, op, unsigned long) \
    CU2CL_INTEGER(name, op, long long) \
    CU2CL_INTEGER(name, op, unsigned long long) \
    CU2CL_REAL(name, f##name, float) \
    CU2CL_REAL(name, f##name, double) \
    CU2CL_MIXED(name, unsigned, int) \
    CU2CL_MIXED(name, unsigned long, long) \
    CU2CL_MIXED(name, unsigned long long, long long) \
    CU2CL_MIXED(name, double, float) \
    inline unsigned u##name(unsigned a, unsigned b) { return name(a, b); } \
    inline long long ll##name(long long a, long long b) { return name(a, b); } \
    inline unsigned long long ull##name(unsigned long long a, unsigned long long b) { \
        return name(a, b); \
    }

CU2CL_OVERLOADS(min, <)
CU2CL_OVERLOADS(max, >)
