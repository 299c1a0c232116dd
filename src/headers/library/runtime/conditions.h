// The condition of a graph's node, whose handle is the address of its value in device memory.
#pragma cu2cl provides cudaGraphSetConditional
#pragma cu2cl after runtime/handles.h

inline void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
    *(unsigned*)handle = value;
}
