// Kernels that park their blocks, among the runtime's other work.
#include <cstring>

#include "../../bindings/kernels/waits.cu"
#include "gate.h"

const std::vector<int> relayed{3, 23, 13, 3};

__global__ void announce(int* turns) {
    const int turn = gridDim.x - 1 - blockIdx.x;
    while (atomicAdd(turns, 0) != turn) continue;
    printf("block %d\n", blockIdx.x);
    atomicAdd(turns, 1);
}

__global__ void meet(int* count) {
    if (threadIdx.x != 0) return;
    atomicAdd(count, 1);
    while (atomicAdd(count, 0) < gridDim.x) continue;
}

int* zeros() { return upload(std::vector<int>(4)); }

void other_streams_go_on() {
    const cudaStream_t first = new_stream(), second = new_stream();
    const cudaEvent_t end = new_event();
    int* const flag = zeros();
    await_flag<<<1, 1, 0, first>>>(flag);
    OK(cudaEventRecord(end, first));
    EXPECT(cudaStreamQuery(first) == cudaErrorNotReady && cudaEventQuery(end) == cudaErrorNotReady);
    raise_flag<<<1, 1, 0, second>>>(flag);
    OK(cudaEventSynchronize(end));
    EXPECT(fetch(flag, 2) == (std::vector<int>{1, 7}));
}

void graphs_and_managed_memory() {
    const cudaStream_t stream = new_stream();
    int* turns;
    OK(cudaMallocManaged(&turns, 16));
    void* arguments[] = {&turns};
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaLaunchCooperativeKernel(relay, 3, 4, arguments, 16, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    for (int run = 0; run < 2; run++) {
        std::memset(turns, 0, 16);
        OK(cudaGraphLaunch(executable, stream));
        OK(cudaStreamSynchronize(stream));
        EXPECT(std::vector<int>(turns, turns + 4) == relayed);
    }
}

void occupancy_is_kept() {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    EXPECT(device.cooperativeLaunch);
    for (int threads : {32, 256}) {
        int per_unit, *count = zeros();
        OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_unit, meet, threads, 0));
        const int blocks = per_unit * device.multiProcessorCount;
        cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative, {1}};
        cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), 0, nullptr, &attribute, 1};
        OK(cudaLaunchKernelEx(&config, meet, count));
        EXPECT(fetch(count, 1)[0] == blocks);
        config.gridDim.x++;
        EXPECT(cudaLaunchKernelEx(&config, meet, count) == cudaErrorCooperativeLaunchTooLarge);
        EXPECT(cudaGetLastError() == cudaErrorCooperativeLaunchTooLarge);
    }
}

int main(int count, char** arguments) {
    if (count > 1 && std::strcmp(arguments[1], "deadlock") == 0) {
        stick<<<1, 2>>>();
        return cudaDeviceSynchronize() != cudaErrorLaunchFailure;
    }
    if (count > 1) {
        await_flag<<<1, 1>>>(zeros());
        return 0;
    }
    int* const turns = zeros();
    relay<<<3, 4, 16>>>(turns);
    EXPECT(fetch(turns, 4) == relayed);
    other_streams_go_on();
    graphs_and_managed_memory();
    occupancy_is_kept();
    announce<<<3, 1>>>(zeros());
    OK(cudaDeviceReset());
    int* const again = zeros();
    relay<<<3, 4, 16>>>(again);
    EXPECT(fetch(again, 4) == relayed);
    std::puts("passed");
}
