int host_counter;
const int host_limit = host_counter;
int on_host();
__device__ int elsewhere(int); // undefined
__constant__ int table[4];
struct Settings { int scale; };
__constant__ Settings settings;

__global__ void child() {}

__global__ void parent(int* out) {
    out[0] = host_counter; // host-only
    out[1] = host_limit; // host-only
    out[2] = on_host() + sizeof(host_counter); // host-only
    out[3] = elsewhere(1);
    table[1]++; // constant-written
    settings = Settings{2}; // constant-written
    child<<<1, 1>>>(); // unsupported
    child(); // invalid-kernel
    __shared__ int total = 0; // invalid-qualifier
    out[4] = total;
}
