// Addresses keep their meaning wherever they are stored, while the device's memory grows.
#include "../expect.h"

struct Node {
    Node* next;
    int* value;
};

struct Large {
    int numbers[1000];
    int* out;
};

struct Many {
    int* pointers[200];
};

__constant__ int scale;
__device__ int total;

__global__ void link(Node* nodes, int** values, int count) {
    const int index = threadIdx.x;
    nodes[index] = {index + 1 < count ? &nodes[index + 1] : nullptr, values[index] + 1};
}

__global__ void add_up(const Node* node) {
    for (; node; node = node->next) atomicAdd(&total, *node->value * scale);
}

__global__ void from_one(int* values) { values[1 + threadIdx.x] = 7; }
__global__ void second_only(Node* node) { node->value = nullptr; }
__global__ void pick(Large large, int index) { *large.out += large.numbers[index]; }
struct Table {
    struct Row {
        char key;
        float4 values[2];
    } rows[600];
};
__global__ void look_up(const Table table, int* row) { *row = table.rows[*row].values[1].y + table.rows[2].key; }
__global__ void number(Many many) { *many.pointers[threadIdx.x] = threadIdx.x; }

// Its blocks wait for each other, and meanwhile keep pointers to their own variables.
__global__ void relay(volatile int* turn) {
    __shared__ int steps[2];
    int* const step = &steps[blockIdx.x % 2];
    *step = 1;
    while (*turn != gridDim.x - 1 - blockIdx.x) continue;
    *turn += *step;
}

int sum_of(const Node* list) {
    int sum = 0;
    OK(cudaMemcpyToSymbol(total, &sum, sizeof sum));
    add_up<<<1, 1>>>(list);
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    return sum;
}

int main() {
    // Only a member lies in the allocation, which is the device's first.
    int** first = upload(std::vector<int*>{reinterpret_cast<int*>(4)});
    second_only<<<1, 1>>>(reinterpret_cast<Node*>(first - 1));
    EXPECT(fetch(first, 1)[0] == nullptr);

    const int factor = 2, count = 4, words = 150'000;
    OK(cudaMemcpyToSymbol(scale, &factor, sizeof factor));
    Node* nodes;
    OK(cudaMallocManaged(&nodes, count * sizeof(Node)));
    std::vector<int*> values;
    for (int size = 1; size <= count; size++) {
        values.push_back(upload(std::vector<int>(words, size)));
        link<<<1, size>>>(nodes, upload(values), size);
        EXPECT(sum_of(nodes) == size * (size + 1));
    }
    EXPECT(nodes[1].next == nodes + 2 && nodes[3].value == values[3] + 1);
    nodes[0].next = nodes + 3;
    EXPECT(sum_of(nodes) == 10);

    OK(cudaMemcpy(values[0] + 5, values[3] + 9, 8, cudaMemcpyDefault));
    from_one<<<1, 2>>>(values[0] - 1);
    EXPECT(fetch(values[0], 8) == std::vector<int>({7, 7, 1, 1, 1, 4, 4, 1}));

    Large large{{}, values[1]};
    for (int index : {3, 999}) {
        large.numbers[index] = index;
        pick<<<1, 1>>>(large, index);
    }
    EXPECT(fetch(values[1], 1)[0] == 1004);

    static Table table;
    table.rows[599].values[1].y = 40, table.rows[2].key = 2;
    int* row = upload(std::vector<int>{599});
    look_up<<<1, 1>>>(table, row);
    EXPECT(fetch(row, 1)[0] == 42);

    Many many;
    for (int index = 0; index < 200; index++) many.pointers[index] = values[index % 4] + index;
    number<<<1, 200>>>(many);
    EXPECT(fetch(values[3] + 199, 1)[0] == 199);

    OK(cudaMemset(values[3], 0, sizeof(int)));
    relay<<<3, 1>>>(values[3]);
    EXPECT(fetch(values[3], 1)[0] == 3);

    int* pinned;
    OK(cudaMallocHost(&pinned, 2 * sizeof(int)));
    from_one<<<1, 1>>>(pinned);
    OK(cudaDeviceSynchronize());
    EXPECT(pinned[1] == 7);
    puts("passed");
}
