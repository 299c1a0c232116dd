// Graphs, and the registry that tells a live handle from a stale one.
#pragma once

#include "modules.h"

struct CUgraphNode_st {
    cu2cl::Command command;
};

struct CUgraph_st {
    static inline unsigned long long count = 0;

    unsigned long long number = ++count;
    std::deque<CUgraphNode_st> nodes;
    // What gives conditions their defaults at a launch. A conditional's bodies share their graph's.
    std::shared_ptr<std::vector<cu2cl::Command>> resets =
        std::make_shared<std::vector<cu2cl::Command>>();
};

struct CUgraphExec_st {
    // Each has the node that it came from.
    std::vector<std::pair<cudaGraphNode_t, cu2cl::Command>> commands;
    std::vector<cu2cl::Command> resets;
};

namespace cu2cl {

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

inline cudaGraphNode_t add_node(cudaGraph_t graph, Command command) {
    return &find_graph(graph)->nodes.emplace_back(CUgraphNode_st{std::move(command)});
}

template <class T>
const T& input(const T* pointer) {
    return output(pointer);
}

// Makes the bodies of a conditional node of this graph, and returns what the node does.
Command conditional_command(const CUgraph_st& graph, cudaConditionalNodeParams& parameters);

// Reserves device memory for as long as the owner that this returns, or a copy of it, lives.
std::shared_ptr<char> reserve_for_graph(Device& device, size_t bytes);
// Releases the reserved memory that has no owner and is not in use.
void trim_graph_memory(Device& device);

}  // namespace cu2cl
