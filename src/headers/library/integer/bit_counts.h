// Counting and reversing bits.

#define OPENCL(name) [[cu2cl::opencl(name), cu2cl::pure, cu2cl::fold]]

namespace cu2cl {
OPENCL("popcount") unsigned count_ones(unsigned);
OPENCL("popcount") unsigned long long count_ones(unsigned long long);
OPENCL("clz") unsigned long long count_leading_zeros(unsigned long long);
}  // namespace cu2cl

constexpr int __popc(unsigned x) { return (int)cu2cl::count_ones(x); }
constexpr int __popcll(unsigned long long x) { return (int)cu2cl::count_ones(x); }
OPENCL("clz") int __clz(int);
constexpr int __clzll(long long x) { return (int)cu2cl::count_leading_zeros(x); }
constexpr int __ffs(int x) { return 32 - __clz(x & -(unsigned)x); }
constexpr int __ffsll(long long x) { return 64 - __clzll(x & -(unsigned long long)x); }

[[cu2cl::opencl("cu2cl_reverse_bits"), cu2cl::support("cu2cl_reverse_bits"), cu2cl::pure]]
unsigned __brev(unsigned);

inline unsigned long long __brevll(unsigned long long x) {
    return (unsigned long long)__brev(x) << 32 | __brev(x >> 32);
}

// The position of the `offset`-th set bit from `base`, counting downward if that is negative.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return mask >> base & 1 ? base : ~0u;
    int step = offset < 0 ? -1 : 1;
    for (unsigned position = base; position < 32; position += step) {
        if (mask >> position & 1) offset -= step;
        if (offset == 0) return position;
    }
    return ~0u;
}
