// Declares a math function as C and C++ have it: with an `f` for `float`, and overloaded for
// `float`, for `double`, and for other numbers, which become `double`.

#define OPENCL(name) [[cu2cl::opencl(#name), cu2cl::pure, cu2cl::fold(#name)]]

#define IN_STD(name) namespace std { using ::name; using ::name##f; }

#define PROMOTE_ONE(name) \
    template <class X> cu2cl::Promoted<X> name(X x) { return name((double)x); }

#define PROMOTE_TWO(name) \
    template <class X, class Y> cu2cl::Promoted<X, Y> name(X x, Y y) { \
        return name((double)x, (double)y); \
    }

#define UNARY_AS(name, for_float, for_double) \
    OPENCL(for_float) float name##f(float); \
    OPENCL(for_float) float name(float); \
    OPENCL(for_double) double name(double); \
    PROMOTE_ONE(name)

#define UNARY(name) UNARY_AS(name, name, name) IN_STD(name)

#define BINARY(name) \
    OPENCL(name) float name##f(float, float); \
    OPENCL(name) float name(float, float); \
    OPENCL(name) double name(double, double); \
    PROMOTE_TWO(name) IN_STD(name)

// One of the functions that nvcc's `--use_fast_math` replaces.
#if __CU2CL_FAST_MATH__
#define UNARY_OR_FAST(name) UNARY_AS(name, native_##name, name) IN_STD(name)
#else
#define UNARY_OR_FAST(name) UNARY(name)
#endif
