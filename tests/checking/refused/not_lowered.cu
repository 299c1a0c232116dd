struct Shape { __device__ virtual int sides() { return 0; } }; // unsupported
struct Point { int x, y; };

__global__ void refused(int* out, int n) {
    Shape shape;
    int* heap = new int[n]; // unsupported
    int Point::*member = &Point::x; // unsupported
    long double wide = n; // unsupported
    if (n < 0) throw n; // unsupported
}
