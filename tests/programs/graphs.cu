// Graphs that allocate, branch, nest and are updated; memory pools; and calls that are only hints.
#include <nvtx3/nvToolsExt.h>

#include "expect.h"

using Ints = std::vector<int>;

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

__global__ void choose(cudaGraphConditionalHandle condition, const int* number, int limit) {
    cudaGraphSetConditional(condition, *number < limit);
}

static cudaStream_t stream;

template <class Work>
static cudaGraph_t capture(const Work& work) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    OK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t executable;
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphDestroy(graph));
    return executable;
}

static int launch_from(int start, cudaGraphExec_t executable, int* number) {
    OK(cudaMemcpy(number, &start, sizeof start, cudaMemcpyHostToDevice));
    OK(cudaGraphLaunch(executable, stream));
    return fetch(number, 1)[0];
}

static size_t trimmed_graph_bytes() {
    size_t bytes;
    OK(cudaDeviceGraphMemTrim(0));
    OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &bytes));
    return bytes;
}

static void captured_memory_lasts_as_long_as_its_graph(int* number) {
    const cudaGraphExec_t executable = instantiate(capture([&] {
        int* scratch;
        OK(cudaMallocAsync(&scratch, sizeof(int), stream));
        OK(cudaMemcpyAsync(scratch, number, sizeof(int), cudaMemcpyDefault, stream));
        append<<<1, 1, 0, stream>>>(scratch, 7);
        OK(cudaMemcpyAsync(number, scratch, sizeof(int), cudaMemcpyDefault, stream));
        OK(cudaFreeAsync(scratch, stream));
    }));
    OK(cudaDeviceGraphMemTrim(0));
    for (int start : {1, 2}) EXPECT(launch_from(start, executable, number) == start * 10 + 7);
    OK(cudaGraphExecDestroy(executable));
    EXPECT(trimmed_graph_bytes() == 0);
}

static void unfreed_memory_outlasts_its_graph(int* number) {
    cudaGraph_t graph;
    cudaGraphNode_t allocation, copy;
    cudaMemAllocNodeParams wanted = {};
    wanted.poolProps.allocType = cudaMemAllocationTypePinned;
    wanted.poolProps.location = {cudaMemLocationTypeDevice, 0};
    wanted.bytesize = sizeof(int);
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &wanted));
    OK(cudaGraphAddMemcpyNode1D(&copy, graph, &allocation, 1, wanted.dptr, number, sizeof(int),
                                cudaMemcpyDefault));
    const cudaGraphExec_t executable = instantiate(graph);
    launch_from(3, executable, number);
    OK(cudaFree(wanted.dptr));
    launch_from(4, executable, number);
    OK(cudaGraphExecDestroy(executable));
    EXPECT(trimmed_graph_bytes() > 0);
    EXPECT(fetch(static_cast<int*>(wanted.dptr), 1) == Ints{4});
    OK(cudaFree(wanted.dptr));
    EXPECT(trimmed_graph_bytes() == 0);
}

static void updates_and_children(int* number) {
    const auto appending = [&](const Ints& digits) {
        return capture([&] {
            for (int digit : digits) append<<<1, 1, 0, stream>>>(number, digit);
        });
    };
    const cudaGraphExec_t executable = instantiate(appending({1, 2}));
    cudaGraphExecUpdateResultInfo outcome;
    OK(cudaGraphExecUpdate(executable, appending({3, 4}), &outcome));
    EXPECT(cudaGraphExecUpdate(executable, appending({5}), &outcome) ==
           cudaErrorGraphExecUpdateFailure);
    EXPECT(outcome.result == cudaGraphExecUpdateErrorTopologyChanged);
    cudaGetLastError();
    OK(cudaGraphUpload(executable, stream));
    EXPECT(launch_from(0, executable, number) == 34);

    cudaGraph_t parent;
    cudaGraphNode_t first, second;
    OK(cudaGraphCreate(&parent, 0));
    OK(cudaGraphAddChildGraphNode(&first, parent, nullptr, 0, appending({5, 6})));
    OK(cudaGraphAddChildGraphNode(&second, parent, &first, 1, appending({7})));
    EXPECT(launch_from(0, instantiate(parent), number) == 567);
}

// Body `n` appends the digit `n + 1`, and then sets the condition to whether the number is below
// 100.
static cudaGraphExec_t conditional(cudaGraphConditionalNodeType type, unsigned bodies,
                                   unsigned initial, int* number) {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphConditionalHandleCreate(&parameters.conditional.handle, graph, initial,
                                        cudaGraphCondAssignDefault));
    parameters.conditional.type = type;
    parameters.conditional.size = bodies;
    OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
    for (unsigned body = 0; body < bodies; body++) {
        OK(cudaStreamBeginCaptureToGraph(stream, parameters.conditional.phGraph_out[body], nullptr,
                                         nullptr, 0, cudaStreamCaptureModeGlobal));
        append<<<1, 1, 0, stream>>>(number, body + 1);
        choose<<<1, 1, 0, stream>>>(parameters.conditional.handle, number, 100);
        OK(cudaStreamEndCapture(stream, nullptr));
    }
    return instantiate(graph);
}

static void conditions(int* number) {
    EXPECT(launch_from(0, conditional(cudaGraphCondTypeIf, 2, 5, number), number) == 1);
    EXPECT(launch_from(0, conditional(cudaGraphCondTypeIf, 2, 0, number), number) == 2);
    EXPECT(launch_from(0, conditional(cudaGraphCondTypeSwitch, 3, 2, number), number) == 3);
    EXPECT(launch_from(0, conditional(cudaGraphCondTypeSwitch, 3, 3, number), number) == 0);
    const cudaGraphExec_t loop = conditional(cudaGraphCondTypeWhile, 1, 1, number);
    EXPECT(launch_from(0, loop, number) == 111);
    EXPECT(launch_from(20, loop, number) == 201);
}

static void pools_and_hints() {
    cudaMemPool_t pool;
    uint64_t threshold = 1 << 20, stored = 0;
    int* number;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &stored));
    EXPECT(stored == threshold);

    cudaStreamAttrValue window = {};
    OK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    nvtxEventAttributes_t range = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    nvtxRangePushEx(&range);
    OK(cudaMallocFromPoolAsync(&number, sizeof(int), pool, stream));
    OK(cudaMemsetAsync(number, 0, sizeof(int), stream));
    append<<<1, 1, 0, stream>>>(number, 9);
    EXPECT(fetch(number, 1) == Ints{9});
    OK(cudaFreeAsync(number, stream));
    nvtxRangePop();
    EXPECT(cudaMemPoolDestroy(pool) == cudaErrorInvalidValue);
}

int main() {
    int* number = upload(Ints{0});
    OK(cudaStreamCreate(&stream));
    captured_memory_lasts_as_long_as_its_graph(number);
    unfreed_memory_outlasts_its_graph(number);
    updates_and_children(number);
    conditions(number);
    pools_and_hints();
    std::puts("passed");
}
