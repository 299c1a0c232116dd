// The operators of a 16-bit type and its pair. A comparison of pairs must hold for both halves.

#define CU2CL_ARITHMETIC(T, op, function) \
    inline T operator op(T a, T b) { return function(a, b); } \
    inline T& operator op##=(T& a, T b) { return a = function(a, b); }

#define CU2CL_STEP(T, op, function, one) \
    inline T& operator op(T& a) { return a = function(a, one); } \
    inline T operator op(T& a, int) { \
        T old = a; \
        a = function(a, one); \
        return old; \
    }

#define CU2CL_OPERATORS(T, add, subtract, multiply, divide, negate, one) \
    CU2CL_ARITHMETIC(T, +, add) \
    CU2CL_ARITHMETIC(T, -, subtract) \
    CU2CL_ARITHMETIC(T, *, multiply) \
    CU2CL_ARITHMETIC(T, /, divide) \
    CU2CL_STEP(T, ++, add, one) \
    CU2CL_STEP(T, --, subtract, one) \
    inline T operator+(T a) { return a; } \
    inline T operator-(T a) { return negate(a); }

CU2CL_OPERATORS(CU2CL_T, __hadd, __hsub, __hmul, __hdiv, __hneg, CU2CL_T(1.0f))
CU2CL_OPERATORS(CU2CL_T2, __hadd2, __hsub2, __hmul2, __h2div, __hneg2, CU2CL_SPLAT(1.0f))

#define CU2CL_COMPARISON(op) \
    inline bool operator op(CU2CL_T a, CU2CL_T b) { return (float)a op (float)b; } \
    inline bool operator op(CU2CL_T2 a, CU2CL_T2 b) { return a.x op b.x && a.y op b.y; }

CU2CL_COMPARISON(==)
CU2CL_COMPARISON(!=)
CU2CL_COMPARISON(<)
CU2CL_COMPARISON(<=)
CU2CL_COMPARISON(>)
CU2CL_COMPARISON(>=)
