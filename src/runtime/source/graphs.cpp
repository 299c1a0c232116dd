// A graph is a list of commands. A node comes after all that it depends on, whether it was
// captured or added, so running the list in order in one stream keeps every dependency.
#include <algorithm>

#include "modules.h"

struct CUgraphNode_st {
    cu2cl::Command command;
};

struct CUgraph_st {
    std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st {
    // Each has the node that it came from.
    std::vector<std::pair<cudaGraphNode_t, cu2cl::Command>> commands;
};

namespace cu2cl {
namespace {

template <class T>
std::map<T*, std::shared_ptr<T>>& live_graphs() {
    static auto* const live = new std::map<T*, std::shared_ptr<T>>;
    return *live;
}

template <class T>
T* create_graph(T graph) {
    const auto owner = std::make_shared<T>(std::move(graph));
    live_graphs<T>()[owner.get()] = owner;
    return owner.get();
}

template <class T>
std::shared_ptr<T> find_graph(T* handle) {
    require(live_graphs<T>().count(handle));
    return live_graphs<T>()[handle];
}

cudaGraphNode_t add_node(cudaGraph_t graph, Command command) {
    return &find_graph(graph)->nodes.emplace_back(CUgraphNode_st{std::move(command)});
}

template <class T>
const T& input(const T* pointer) {
    return output(pointer);
}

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
        const SharedStream stream = find_stream(handle);
        require(stream != stream->device.default_stream, cudaErrorStreamCaptureUnsupported);
        require(!stream->capture, cudaErrorIllegalState);
        stream->capture = create_graph(CUgraph_st{});
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
    return call(__func__, [&] {
        const SharedStream stream = find_stream(handle);
        require(stream->capture, cudaErrorIllegalState);
        output(graph) = stream->capture;
        for (const SharedStream& joined : stream->device.streams) {
            if (joined->capture == *graph) joined->capture = nullptr;
        }
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return call(__func__, [&] {
        output(status) = find_stream(stream)->capture ? cudaStreamCaptureStatusActive
                                                      : cudaStreamCaptureStatusNone;
    });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) {
    return call(__func__, [&] { output(graph) = create_graph(CUgraph_st{}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
    return call(__func__, [&] { output(clone) = create_graph(*find_graph(graph)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call(__func__, [&] { require(live_graphs<CUgraph_st>().erase(graph)); });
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

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* handle, cudaGraph_t graph, unsigned long long) {
    return call(__func__, [&] {
        CUgraphExec_st executable;
        for (CUgraphNode_st& node : find_graph(graph)->nodes)
            executable.commands.emplace_back(&node, node.command);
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

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
    return call(__func__, [&] {
        // A command may wait, while another thread destroys the graph.
        const auto executable = find_graph(handle);
        for (const auto& [origin, command] : executable->commands) command(stream);
    });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return call(__func__, [&] { require(live_graphs<CUgraphExec_st>().erase(executable)); });
}
