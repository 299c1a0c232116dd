// The runtime API's memory, ordering and errors. It also runs under the sanitizers.
#include <atomic>
#include <thread>

#include "expect.h"

using Ints = std::vector<int>;

__device__ int launches = 7;
struct List {
    int* items;
};

__global__ void affine(int* data, int scale, int shift) {
    data[threadIdx.x] = data[threadIdx.x] * scale + shift;
}
__global__ void follow(const List* list) { list->items[threadIdx.x] += launches; }
__global__ void spread(int* out) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = staged[3 - threadIdx.x];
}

static void copies() {
    int* data = upload(Ints{1, 2, 3, 4, 5, 6});
    EXPECT(reinterpret_cast<size_t>(data) % 256 == 0);
    OK(cudaMemcpy(data + 1, data, 4 * sizeof(int), cudaMemcpyDefault));
    OK(cudaMemset2D(data, 3 * sizeof(int), 0, sizeof(int), 2));
    EXPECT(fetch(data, 6) == (Ints{0, 1, 2, 0, 4, 6}));

    cudaPitchedPtr volume;
    const cudaExtent extent = make_cudaExtent(2 * sizeof(int), 2, 2);
    OK(cudaMalloc3D(&volume, extent));
    Ints cube = {1, 2, 3, 4, 5, 6, 7, 8}, corner(2);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(cube.data(), 2 * sizeof(int), 2, 2);
    copy.dstPtr = volume;
    copy.extent = extent;
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemcpy2D(corner.data(), sizeof(int), (char*)volume.ptr + 2 * volume.pitch + sizeof(int),
                    volume.pitch, sizeof(int), 2, cudaMemcpyDeviceToHost));
    EXPECT(corner == (Ints{6, 8}));

    EXPECT(cudaMemcpy(data, cube.data(), 7 * sizeof(int), cudaMemcpyHostToDevice) ==
           cudaErrorInvalidValue);
    EXPECT(cudaMemset(cube.data(), 0, 1) == cudaErrorInvalidValue);
    EXPECT(cudaMemcpy(data, data, 1, cudaMemcpyKind(7)) == cudaErrorInvalidMemcpyDirection);
    EXPECT(cudaFree(data + 1) == cudaErrorInvalidValue);
    OK(cudaFree(data));
    EXPECT(cudaFree(data) == cudaErrorInvalidValue);
    EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
}

// A freed block is reused only where it fits, and by one allocation at a time.
static void reallocations() {
    int* held[3] = {};
    Ints written[3];
    for (int round = 0; round < 40; round++) {
        const int slot = round % 3;
        if (held[slot]) EXPECT(fetch(held[slot], written[slot].size()) == written[slot]);
        OK(cudaFree(held[slot]));
        written[slot] = Ints(1 + round * 389 % 700, round);
        held[slot] = upload(written[slot]);
    }
    for (int* block : held) OK(cudaFree(block));
    EXPECT(cudaFree(held[0]) == cudaErrorInvalidValue);
    EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
}

static void memory_of_both_sides() {
    List* list;
    int *pinned, *on_device;
    OK(cudaMallocManaged(&list, sizeof *list));
    OK(cudaMallocManaged(&list->items, 2 * sizeof(int)));
    int* const managed = list->items;
    OK(cudaMemset(managed, 0, 2 * sizeof(int)));
    managed[1] = 1;
    follow<<<1, 2>>>(list);
    OK(cudaLaunchHostFunc(
        0, [](void* items) { static_cast<int*>(items)[0] *= 2; }, managed));
    affine<<<1, 2>>>(managed, 1, 100);
    OK(cudaDeviceSynchronize());
    EXPECT(managed[0] == 114 && managed[1] == 108);

    OK(cudaHostAlloc(&pinned, 2 * sizeof(int), cudaHostAllocMapped));
    OK(cudaHostGetDevicePointer(&on_device, pinned + 1, 0));
    pinned[0] = pinned[1] = 3;
    list->items = on_device;
    affine<<<1, 2>>>(pinned, 2, 0);
    follow<<<1, 1>>>(list);
    OK(cudaStreamSynchronize(0));
    EXPECT(pinned[0] == 6 && pinned[1] == 13);

    Ints ordinary = {1, 2};
    OK(cudaHostRegister(ordinary.data(), 2 * sizeof(int), cudaHostRegisterMapped));
    affine<<<1, 2>>>(ordinary.data(), 5, 0);
    OK(cudaHostUnregister(ordinary.data()));
    EXPECT(ordinary == (Ints{5, 10}));

    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, managed + 1));
    EXPECT(attributes.type == cudaMemoryTypeManaged);
    OK(cudaFreeHost(pinned));
    OK(cudaFree(managed));
    OK(cudaFree(list));
}

// A callback holds one stream up, which shows what waits for it and what does not.
static void ordering() {
    int *data = upload(Ints{1}), *apart = upload(Ints{1});
    cudaStream_t held, later, free_running;
    cudaEvent_t start, stop;
    OK(cudaStreamCreate(&held));
    OK(cudaStreamCreate(&later));
    OK(cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));

    static std::atomic<bool> may_go;
    OK(cudaEventRecord(start, held));
    OK(cudaLaunchHostFunc(
        held,
        [](void*) {
            while (!may_go) std::this_thread::yield();
        },
        nullptr));
    affine<<<1, 1, 0, held>>>(data, 2, 0);
    affine<<<1, 1>>>(data, 1, 3);
    affine<<<1, 1, 0, later>>>(data, 10, 0);
    OK(cudaEventRecord(stop, later));
    affine<<<1, 1, 0, free_running>>>(apart, 1, 1);
    OK(cudaStreamSynchronize(free_running));
    EXPECT(cudaStreamQuery(0) == cudaErrorNotReady && cudaEventQuery(stop) == cudaErrorNotReady);
    OK(cudaGetLastError());

    may_go = true;
    OK(cudaStreamWaitEvent(free_running, stop));
    affine<<<1, 1, 0, free_running>>>(data, 1, 4);
    while (cudaStreamQuery(free_running) == cudaErrorNotReady) std::this_thread::yield();
    EXPECT(fetch(data, 1)[0] == 54);
    float milliseconds = -1;
    OK(cudaEventElapsedTime(&milliseconds, start, stop));
    EXPECT(milliseconds > 0);
    OK(cudaStreamDestroy(held));
    EXPECT(cudaStreamSynchronize(held) == cudaErrorInvalidResourceHandle);
    cudaGetLastError();
}

static void threads() {
    const auto work = [](int id) {
        int* data = upload(Ints{0});
        for (int round = 0; round < 50; round++) {
            affine<<<1, id, 0, cudaStreamPerThread>>>(data, 1, 2);
            EXPECT(cudaGetLastError() == (id ? cudaSuccess : cudaErrorInvalidValue));
            if (round % 8 == 0) OK(cudaDeviceSynchronize());
        }
        EXPECT(fetch(data, 1)[0] == 100 * id);
        OK(cudaFree(data));
    };
    std::thread failing(work, 0), first(work, 1), second(work, 1);
    for (std::thread* thread : {&failing, &first, &second}) thread->join();
}

static void shared_memory_limits() {
    int *out = upload(Ints(4)), most = 0, grid = 0, block = 0;
    OK(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    spread<<<1, 4, (48 << 10) + 1>>>(out);
    EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(spread, cudaFuncAttributeMaxDynamicSharedMemorySize, most - 64));
    spread<<<1, 4, most - 64>>>(out);
    EXPECT(fetch(out, 4) == (Ints{3, 2, 1, 0}));
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, affine, 0, 256));
    EXPECT(grid > 0 && block == 256);
}

static void graphs() {
    int* data = upload(Ints{1, 1});
    cudaStream_t stream, side;
    cudaEvent_t fork;
    cudaGraph_t captured, built;
    cudaGraphExec_t executable;
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamCreate(&side));
    OK(cudaEventCreate(&fork));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int shift : {1, 2}) affine<<<1, 1, 0, stream>>>(data, 10, shift);
    OK(cudaEventRecord(fork, stream));
    OK(cudaStreamWaitEvent(side, fork));
    OK(cudaMemcpyAsync(data + 1, data, sizeof(int), cudaMemcpyDeviceToDevice, side));
    OK(cudaEventRecord(fork, side));
    OK(cudaStreamWaitEvent(stream, fork));
    OK(cudaStreamEndCapture(stream, &captured));
    EXPECT(fetch(data, 2) == (Ints{1, 1}));
    OK(cudaGraphInstantiate(&executable, captured, nullptr, nullptr, 0));
    OK(cudaGraphDestroy(captured));
    for (int round = 0; round < 2; round++) OK(cudaGraphLaunch(executable, side));
    EXPECT(fetch(data, 2) == (Ints{11212, 11212}));
    OK(cudaGraphExecDestroy(executable));

    int scale = 2, shift = 0;
    void* arguments[] = {&data, &scale, &shift};
    const cudaMemsetParams fill = {data, 0, 300, sizeof(int), 2, 1};
    const cudaKernelNodeParams launch = {(void*)affine, 1, 1, 0, arguments, nullptr};
    cudaGraphNode_t filling, launching;
    OK(cudaGraphCreate(&built, 0));
    OK(cudaGraphAddMemsetNode(&filling, built, nullptr, 0, &fill));
    OK(cudaGraphAddKernelNode(&launching, built, &filling, 1, &launch));
    OK(cudaGraphInstantiate(&executable, built));
    shift = 5;
    OK(cudaGraphExecKernelNodeSetParams(executable, launching, &launch));
    OK(cudaGraphLaunch(executable, 0));
    EXPECT(fetch(data, 2) == (Ints{605, 300}));
}

static void reset() {
    int value = 1;
    OK(cudaMemcpyToSymbol(launches, &value, sizeof value));
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&value, launches, sizeof value));
    EXPECT(value == 7);
}

int main() {
    copies();
    reallocations();
    memory_of_both_sides();
    ordering();
    threads();
    shared_memory_limits();
    graphs();
    reset();
    std::puts("passed");
}
