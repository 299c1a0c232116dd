struct Point { int x, y; };
struct Unknown;
__device__ int pick(long) { return 1; }
__device__ int pick(float) { return 2; }
__device__ int gone(int) = delete;
template <class T> __device__ int checked(T) {
    static_assert(sizeof(T) == 4, "four bytes"); // static-assertion
    return 0;
}

__global__ void errors(int* out, const int* in, Unknown* unknown, int n) {
    out[0] = missing; // undeclared
    out[1] = Point().z; // unknown-member
    out[2] = pick(1); // ambiguous-call
    out[3] = pick(out); // no-matching-function
    out[4] = gone(1); // no-matching-function
    out[5] = checked(1.0);
    in[0] = 1; // not-assignable
    out = in; // type-mismatch
    int sized[n]; // not-constant
    sized[0] = 1;
    Point point = {1, 2, 3}; // type-mismatch
    out[6] = [] { return n; }(); // undeclared
    int twice, twice; // invalid-declaration
    break; // invalid-statement
    goto nowhere; // undeclared
}
