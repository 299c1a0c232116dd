// Kernels whose OpenCL parameters differ from their CUDA ones.
struct Job { bool negate; const int* inputs[2]; short scale; int* output; };
struct Node { Node* next; int value; };

__constant__ int c0 = 1, c1 = 2, c2 = 3, c3 = 4, c4 = 5, c5 = 6, c6 = 7, c7 = 8, c8[2] = {9, 10};
__constant__ const int frozen[2] = {100, 200};
__device__ int counter = 5;
__device__ int unused;

__device__ int mirrored(int i) {
    extern __shared__ unsigned char bytes[];
    return bytes[4 * (blockDim.x - 1 - i)];
}

__global__ void everything(Job job, bool twice) {
    extern __shared__ int words[];
    int t = threadIdx.x;
    words[t] = job.inputs[t % 2][t];
    __syncthreads();
    if (t == 3) job.inputs[1] = words;
    int value = mirrored(t) * job.scale + job.inputs[1][0] + counter + frozen[t % 2];
    job.output[t] = (job.negate ? -value : value) * (1 + twice);
}

__global__ void nine_constants(int* out) { *out = c0 + c1 + c2 + c3 + c4 + c5 + c6 + c7 + c8[1]; }

__global__ void follows(Node** head, int* out) { *out = (*head)->next->value; }

__global__ void only_copies(Node* nodes) { nodes[0].next = nodes[1].next; }

struct Small { long value; };
struct __align__(32) Wide { int value; };
__global__ void aligned(int* out, Small small, Wide wide, Small last) {
    *out = small.value + wide.value + last.value;
}
