// A graph is a list of commands. A node comes after all that it depends on, whether it was
// captured or added, so running the list in order in one stream keeps every dependency.
#include <algorithm>

#include "graphs.h"

namespace cu2cl {
namespace {

Command fill_command(const cudaMemsetParams& parameters) {
    const unsigned size = parameters.elementSize;
    require(size == 1 || size == 2 || size == 4);
    const uint32_t mask = UINT32_MAX >> (32 - 8 * size);
    const uint32_t word = (parameters.value & mask) * (UINT32_MAX / mask);
    return [=](cudaStream_t stream) {
        fill({parameters.dst, parameters.pitch}, word,
             {parameters.width * size, parameters.height, 1}, stream, Waiting::asynchronous);
    };
}

Stream& stream_to_capture(cudaStream_t handle) {
    Stream& stream = *find_stream(handle);
    require(&stream != stream.device.default_stream.get(), cudaErrorStreamCaptureUnsupported);
    require(!stream.capture, cudaErrorIllegalState);
    return stream;
}

}  // namespace

void capture(Stream& stream, Command command) { add_node(stream.capture, std::move(command)); }

bool is_being_captured(const Device& device, cudaGraph_t graph) {
    const auto captures = [&](const SharedStream& stream) { return stream->capture == graph; };
    return graph && std::any_of(device.streams.begin(), device.streams.end(), captures);
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode) {
    return call(__func__, [&] {
        Stream& stream = stream_to_capture(handle);
        stream.capture = create_graph(CUgraph_st{});
    });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t*, const cudaGraphEdgeData*, size_t,
                                          cudaStreamCaptureMode) {
    return call(__func__, [&] { stream_to_capture(stream).capture = find_graph(graph).get(); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
    return call(__func__, [&] {
        const SharedStream stream = find_stream(handle);
        const cudaGraph_t captured = stream->capture;
        require(captured, cudaErrorIllegalState);
        if (graph) *graph = captured;
        for (const SharedStream& joined : stream->device.streams) {
            if (joined->capture == captured) joined->capture = nullptr;
        }
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return call(__func__, [&] {
        output(status) = find_stream(stream)->capture ? cudaStreamCaptureStatusActive
                                                      : cudaStreamCaptureStatusNone;
    });
}

// A new node follows all earlier ones, so a capture needs no list of dependencies.
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edges, size_t* count) {
    return call(__func__, [&] {
        const cudaGraph_t captured = find_stream(stream)->capture;
        output(status) = captured ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
        if (id) *id = captured ? captured->number : 0;
        if (graph) *graph = captured;
        if (dependencies) *dependencies = nullptr;
        if (edges) *edges = nullptr;
        if (count) *count = 0;
    });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t*,
                                                const cudaGraphEdgeData*, size_t, unsigned) {
    return call(__func__, [&] { require(find_stream(stream)->capture, cudaErrorIllegalState); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) {
    return call(__func__, [&] { output(graph) = create_graph(CUgraph_st{}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
    return call(__func__, [&] { output(clone) = create_graph(*find_graph(graph)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call(__func__, [&] {
        // It must outlive the erasure, as its conditional nodes erase their bodies.
        const auto owner = find_graph(graph);
        live_graphs<CUgraph_st>().erase(graph);
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return call(__func__, [&] {
        std::deque<CUgraphNode_st>& all = find_graph(graph)->nodes;
        const size_t room = nodes ? output(count) : 0;
        for (size_t index = 0; index < room; index++)
            nodes[index] = index < all.size() ? &all[index] : nullptr;
        output(count) = nodes ? std::min(room, all.size()) : all.size();
    });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*,
                                  size_t) {
    return call(__func__, [&] { output(node) = add_node(graph, [](cudaStream_t) {}); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*,
                                   size_t, const cudaKernelNodeParams* parameters) {
    return call(__func__,
                [&] { output(node) = add_node(graph, launch_command(input(parameters))); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*,
                                   size_t, const cudaMemcpy3DParms* parameters) {
    return call(__func__, [&] {
        output(node) = add_node(graph, [kept = input(parameters)](cudaStream_t stream) {
            copy_3d(&kept, stream, Waiting::asynchronous);
        });
    });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*,
                                   size_t, const cudaMemsetParams* parameters) {
    return call(__func__, [&] { output(node) = add_node(graph, fill_command(input(parameters))); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t*,
                                 size_t, const cudaHostNodeParams* parameters) {
    return call(__func__, [&] {
        output(node) = add_node(graph, [kept = input(parameters)](cudaStream_t stream) {
            enqueue_host_function(stream, kept.fn, kept.userData);
        });
    });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t*, size_t, void* to, const void* from,
                                     size_t bytes, cudaMemcpyKind kind) {
    return call(__func__, [&] {
        output(node) = add_node(graph, [=](cudaStream_t stream) {
            copy(to, from, {bytes, 1, 1}, kind, stream, Waiting::asynchronous);
        });
    });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t*, size_t, cudaGraph_t child) {
    return call(__func__, [&] {
        output(node) = add_node(graph, [nodes = find_graph(child)->nodes](cudaStream_t stream) {
            for (const CUgraphNode_st& inner : nodes) inner.command(stream);
        });
    });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData*, size_t count,
                             cudaGraphNodeParams* parameters) {
    if (!parameters) return call(__func__, [] { fail(cudaErrorInvalidValue); });
    switch (parameters->type) {
    case cudaGraphNodeTypeKernel:
        return cudaGraphAddKernelNode(node, graph, after, count, &parameters->kernel);
    case cudaGraphNodeTypeMemcpy:
        return cudaGraphAddMemcpyNode(node, graph, after, count, &parameters->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return cudaGraphAddMemsetNode(node, graph, after, count, &parameters->memset);
    case cudaGraphNodeTypeHost:
        return cudaGraphAddHostNode(node, graph, after, count, &parameters->host);
    case cudaGraphNodeTypeGraph:
        return cudaGraphAddChildGraphNode(node, graph, after, count, parameters->graph.graph);
    case cudaGraphNodeTypeEmpty:
        return cudaGraphAddEmptyNode(node, graph, after, count);
    case cudaGraphNodeTypeMemAlloc:
        return cudaGraphAddMemAllocNode(node, graph, after, count, &parameters->alloc);
    case cudaGraphNodeTypeMemFree:
        return cudaGraphAddMemFreeNode(node, graph, after, count, parameters->free.dptr);
    default:
        return call(__func__, [&] {
            require(parameters->type == cudaGraphNodeTypeConditional);
            output(node) =
                add_node(graph, conditional_command(*find_graph(graph), parameters->conditional));
        });
    }
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* handle, cudaGraph_t graph, unsigned long long) {
    return call(__func__, [&] {
        CUgraphExec_st executable;
        for (CUgraphNode_st& node : find_graph(graph)->nodes)
            executable.commands.emplace_back(&node, node.command);
        executable.resets = *graph->resets;
        output(handle) = create_graph(std::move(executable));
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
    return call(__func__, [&] {
        for (auto& [origin, command] : find_graph(executable)->commands) {
            if (origin != node) continue;
            command = launch_command(input(parameters));
            return;
        }
        fail(cudaErrorInvalidValue);
    });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
    return call(__func__, [&] {
        output(outcome) = {cudaGraphExecUpdateError, nullptr, nullptr};
        auto& commands = find_graph(executable)->commands;
        const auto& nodes = find_graph(graph)->nodes;
        outcome->result = cudaGraphExecUpdateErrorTopologyChanged;
        require(nodes.size() == commands.size(), cudaErrorGraphExecUpdateFailure);
        for (size_t index = 0; index < nodes.size(); index++)
            commands[index].second = nodes[index].command;
        executable->resets = *graph->resets;
        outcome->result = cudaGraphExecUpdateSuccess;
    });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    return call(__func__, [&] {
        find_graph(executable);
        find_stream(stream);
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
    return call(__func__, [&] {
        // A command may wait, while another thread destroys the graph.
        const auto executable = find_graph(handle);
        for (const Command& reset : executable->resets) reset(stream);
        for (const auto& [origin, command] : executable->commands) command(stream);
    });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return call(__func__, [&] { require(live_graphs<CUgraphExec_st>().erase(executable)); });
}
