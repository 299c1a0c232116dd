// flags: --arenas
struct Node {
    Node* next;
    int counts[2];
};

__device__ Node* second(Node* first) { return first->next; }

__global__ void link(Node* nodes, int** last) {
    Node* node = second(nodes);
    nodes[1] = *node;
    *last = &node->counts[1];
    atomicAdd(node->counts, 1);
}
