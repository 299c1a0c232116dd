// Stretches of shuffles and arithmetic, which a CPU does in one work-item for each warp. The
// operations are neither commutative nor associative, and every lane's result is checked.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/cub.cuh>
#include <cuda_fp16.h>

#include "expect.cuh"

namespace cg = cooperative_groups;

enum Kind { DOWN, UP, XOR };

struct Mix {
    template <class T> __device__ T operator()(const T& a, const T& b) const { return a * 3 - b; }
};

// What a ladder with steps of 16 to 1 leaves in this lane, if the lanes in `present` take part.
__device__ int expected(Kind kind, unsigned present = ALL, int width = 32) {
    int values[32], next[32], first = THREAD / 32 * 32;
    for (int lane = 0; lane < 32; lane++) values[lane] = input(first + lane);
    for (int step = width / 2; step > 0; step /= 2) {
        for (int lane = 0; lane < 32; lane++) {
            int source = kind == DOWN ? lane + step : kind == UP ? lane - step : lane ^ step;
            if (source < 0 || source / width != lane / width) source = lane;
            next[lane] = values[lane] * 3 - (present >> source & 1 ? values[source] : 0);
        }
        for (int lane = 0; lane < 32; lane++) values[lane] = next[lane];
    }
    return values[THREAD % 32];
}

template <class T> __device__ T down(T value, int step) { return __shfl_down_sync(ALL, value, step); }

template <class T, class Op> __device__ T wrapped(T value, const Op& op) {
    for (int step = warpSize / 2; step > 0; step >>= 1) value = op(value, down(value, step));
    return value;
}

// Block: 16 4 1
__global__ void forms(Report* report) {
    int start = input(THREAD), by_down = expected(DOWN);
    EXPECT(wrapped(start, Mix()), by_down);
    EXPECT(wrapped(double(start), Mix()), by_down);
    EXPECT(wrapped(start * (1ll << 33), [](long long a, long long b) { return a * 3 - b; }), by_down * (1ll << 33));

    float unrolled = start;
    unrolled = unrolled * 3 - __shfl_up_sync(ALL, unrolled, 16);
    unrolled = unrolled * 3 - __shfl_up_sync(ALL, unrolled, 8);
    const float fourth = __shfl_up_sync(ALL, unrolled, 4), tripled = unrolled * 3;
    unrolled = tripled - fourth;
    unrolled = unrolled * 3 - __shfl_up_sync(ALL, unrolled, 2);
    const float last = __shfl_up_sync(ALL, unrolled, 1);
    EXPECT(unrolled * 3 - last, expected(UP));

    const int width = 8;
    int pair[2] = {start, -start};
    for (int step = width / 2; step > 0; step /= 2)
        for (int i = 0; i < 2; i++) pair[i] = pair[i] * 3 - __shfl_xor_sync(ALL, pair[i], step, width);
    EXPECT(pair[0], expected(XOR, ALL, 8));
    EXPECT(pair[1], -pair[0]);

    __half small = __int2half_rn(start);
    for (int step = 1; step < 32; step *= 2) small = __hmax(small, __shfl_xor_sync(ALL, small, step));
    int most = start;
    for (int lane = 0; lane < 32; lane++) most = max(most, input(THREAD / 32 * 32 + lane));
    EXPECT(__half2int_rn(small), most);
}

struct Best {
    int value;
    short lane;
};

__device__ void keep_better(Best& best, int value, short lane) {
    if (value > best.value || (value == best.value && lane < best.lane)) best = {value, lane};
}

// Block: 64 1 1
__global__ void several_variables(Report* report) {
    int lane = threadIdx.x % 32, first = THREAD - lane, sum = input(THREAD);
    for (int step = 1; step < 32; step *= 2) {
        int before = __shfl_up_sync(ALL, sum, step);
        if (threadIdx.x % 32 >= step) sum += before;
    }
    EXPECT(sum, sum_of(first, THREAD + 1));

    Best best = {input(THREAD) / 8, short(lane)}, plain = best;
    for (int step = 16; step > 0; step /= 2)
        keep_better(best, __shfl_xor_sync(ALL, best.value, step), __shfl_xor_sync(ALL, best.lane, step));
    for (int other = 0; other < 32; other++) keep_better(plain, input(first + other) / 8, other);
    EXPECT(best.value * 32 + best.lane, plain.value * 32 + plain.lane);

    int x = __shfl_sync(ALL, THREAD, 31 - lane);
    int y = __shfl_sync(ALL, x, lane + 1);
    int z = (y += 100, __shfl_xor_sync(ALL, y, 1));
    EXPECT(z, 100 + first + 31 - ((lane ^ 1) + 1) % 32);
    x = __shfl_sync(ALL, THREAD, 3);
    y = __shfl_sync(ALL, lane, x + lane);
    z = __shfl_down_sync(ALL, __shfl_xor_sync(ALL, y, 2), 32);
    EXPECT(z, (3 + (lane ^ 2)) % 32);
}

// Block: 75 1 1
__global__ void idle_and_missing_lanes(Report* report) {
    int value = input(THREAD), turns = 1;
    unsigned present = THREAD < 32 ? 0x55555555 : 0x555;
    bool takes_part = THREAD % 2 == 0 && THREAD / 32 != 1;
    if (takes_part)
        for (int step = 16; step > 0; step /= 2) value = value * 3 - __shfl_xor(value, step);
    EXPECT(value, takes_part ? expected(XOR, present) : input(THREAD));

    value = input(THREAD);
    if (THREAD % 2 == 1) return;
    // Those who have left must count too, or they would skip barriers.
    for (int step = 16; step > 0; step /= 2) {
        value = value * 3 - __shfl_down(value, step);
        turns++;
    }
    EXPECT(value, expected(DOWN, THREAD < 64 ? 0x55555555 : 0x555));
    int count = 0;
    for (int turn = 0; turn < turns; turn++) count += __syncthreads_count(1);
    EXPECT(count, 6 * 38);
}

// Block: 64 1 1
__global__ void libraries(Report* report) {
    auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    int value = input(THREAD);
    EXPECT(cg::reduce(tile, value, Mix()), expected(XOR, ALL, 16));
    EXPECT(cg::inclusive_scan(tile, value), sum_of(THREAD / 16 * 16, THREAD + 1));
    for (int step = tile.size() / 2; step > 0; step /= 2) value = value * 3 - tile.shfl_down(value, step);
    EXPECT(value, expected(DOWN, ALL, 16));

    __shared__ cub::WarpReduce<float>::TempStorage reducing;
    __shared__ cub::WarpScan<int>::TempStorage scanning;
    value = cub::WarpReduce<float>(reducing).Sum(input(THREAD), 20);
    if (THREAD % 32 == 0) EXPECT(value, sum_of(THREAD, THREAD + 20));
    cub::WarpScan<int>(scanning).InclusiveSum(input(THREAD), value);
    EXPECT(value, sum_of(THREAD / 32 * 32, THREAD + 1));
}

// An empty base that finds its state in the class derived from it, which is no larger.
template <class Derived, class Via> struct Choice {
    __device__ int operator()(int a, int b) const {
        const Via* self = static_cast<const Via*>(this);
        return static_cast<const Derived*>(self)->mixes ? a * 3 - b : a + b;
    }
};

struct Direct : Choice<Direct, Direct> {
    bool mixes;
};

struct ByVoid : Choice<ByVoid, void> {
    bool mixes;
};

template <class Op> __device__ int butterfly(int value, const Op& op) {
    for (int step = 16; step > 0; step /= 2) value = op(value, __shfl_xor_sync(ALL, value, step));
    return value;
}

// Block: 64 1 1
__global__ void state_behind_an_empty_base(Report* report) {
    Direct direct;
    ByVoid by_void;
    direct.mixes = by_void.mixes = THREAD < 32;
    int result = THREAD < 32 ? expected(XOR) : sum_of(32, 64);
    EXPECT((butterfly<Choice<Direct, Direct>>(input(THREAD), direct)), result);
    EXPECT((butterfly<Choice<ByVoid, void>>(input(THREAD), by_void)), result);
}
