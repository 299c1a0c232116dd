// Partial products, averages and absolute differences.

#define AS(text) [[cu2cl::opencl(text), cu2cl::pure]]

// OpenCL's `mul24` is undefined for the wider operands whose high bits CUDA ignores.
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

inline int __mul24(int x, int y) {
    unsigned low_x = (int)((unsigned)x << 8) >> 8, low_y = (int)((unsigned)y << 8) >> 8;
    return low_x * low_y;
}

AS("mul_hi") int __mulhi(int, int);
AS("mul_hi") unsigned __umulhi(unsigned, unsigned);
AS("mul_hi") long long __mul64hi(long long, long long);
AS("mul_hi") unsigned long long __umul64hi(unsigned long long, unsigned long long);

AS("hadd") int __hadd(int, int);
AS("rhadd") int __rhadd(int, int);
AS("hadd") unsigned __uhadd(unsigned, unsigned);
AS("rhadd") unsigned __urhadd(unsigned, unsigned);

// PoCL 3.1's `abs_diff` overflows on signed operands.
inline unsigned __sad(int x, int y, unsigned sum) {
    return (x > y ? (unsigned)x - y : (unsigned)y - x) + sum;
}

AS("abs_diff($0, $1) + $2") unsigned __usad(unsigned, unsigned, unsigned);
