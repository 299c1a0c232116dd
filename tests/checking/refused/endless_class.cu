template <int N> struct Count { static const int value = Count<N + 1>::value; }; // limit-exceeded
__global__ void endless(int* out) { *out = Count<0>::value; }
