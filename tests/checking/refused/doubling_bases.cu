template <int N, int M> struct Base : Base<N - 1, 0>, Base<N - 1, 1> {}; // limit-exceeded
template <int M> struct Base<0, M> {};
__global__ void build() { Base<40, 0> object; }
