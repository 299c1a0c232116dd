// nvcc accepts these claims.
__global__ void claims() {
    // Just above the middle of two doubles, by less than a `long double` can tell.
    static_assert(double(1.00000000000000011102230246251565404236316680908203126L) == 1.0);
    static_assert(1.00000000000000011102230246251565404236316680908203126 > 1.0);
    static_assert(double(0x1.000000000000080001p0L) == 1.0 && 0x1.000000000000080001p0 > 1.0);
    static_assert(int(2.0L) == 2 && long(1e18L) == 1000000000000000000 && int(2.7L * 4) == 10);
    static_assert(float(0.1L) == 0.1f);
}
