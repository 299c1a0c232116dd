// Declares a math function as C and C++ have it: with an `f` for `float`, and overloaded for
// `float`, for `double`, and for other numbers, which become `double`.

#define ON_BITS(name) [[cu2cl::opencl(#name), cu2cl::pure, cu2cl::fold]]
#define OPENCL(name) ON_BITS(name) [[cu2cl::flushes]]
#define FAST(text, snippet) \
    [[cu2cl::opencl(text), cu2cl::support(snippet), cu2cl::pure, cu2cl::flushes, cu2cl::ptx_flushes]]

#define IN_STD(name) namespace std { using ::name; using ::name##f; }

#define PROMOTE_ONE(name) \
    template <class X> cu2cl::Promoted<X> name(X x) { return name((double)x); }

#define PROMOTE_TWO(name) \
    template <class X, class Y> cu2cl::Promoted<X, Y> name(X x, Y y) { \
        return name((double)x, (double)y); \
    }

#define UNARY_AS(name, for_float, for_double) \
    for_float float name##f(float); \
    for_float float name(float); \
    for_double double name(double); \
    PROMOTE_ONE(name)

#define UNARY(name) UNARY_AS(name, OPENCL(name), OPENCL(name)) IN_STD(name)

#define BINARY_AS(name, for_float, for_double) \
    for_float float name##f(float, float); \
    for_float float name(float, float); \
    for_double double name(double, double); \
    PROMOTE_TWO(name) IN_STD(name)

#define BINARY(name) BINARY_AS(name, OPENCL(name), OPENCL(name))

// One of the functions that nvcc's `--use_fast_math` replaces.
#if __CU2CL_FAST_MATH__
#define APPROXIMATE(name) \
    FAST("CU2CL_FAST(" #name ")($0)", "CU2CL_FAST") [[cu2cl::approximates(#name)]]
#define UNARY_OR_FAST(name) UNARY_AS(name, APPROXIMATE(name), OPENCL(name)) IN_STD(name)
#else
#define UNARY_OR_FAST(name) UNARY(name)
#endif
