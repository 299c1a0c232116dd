#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "expect.cuh"

// Block: 4 2 8
__global__ void shuffles(Report* report) {
    int t = THREAD, lane = t % warpSize, first = t - lane, x = input(t);
    EXPECT(__shfl_sync(ALL, x, 5), input(first + 5));
    EXPECT(__shfl_sync(ALL, x, -1), input(first + 31));
    EXPECT(__shfl_sync(ALL, x, 11, 8), input(t / 8 * 8 + 3));
    EXPECT(__shfl_up_sync(ALL, x, 3, 16), input(t % 16 < 3 ? t : t - 3));
    EXPECT(__shfl_down_sync(ALL, x, 3, 8), input(t % 8 > 4 ? t : t + 3));
    // A lane may read from an earlier part of the warp, but not from a later one.
    EXPECT(__shfl_xor_sync(ALL, x, 8, 8), input(t & 8 ? t - 8 : t));
    EXPECT(__shfl_xor_sync(ALL, x + 0.5f, 1), input(t ^ 1) + 0.5f);
    EXPECT(__shfl_xor_sync(ALL, x * 1e100, 2), input(t ^ 2) * 1e100);
    EXPECT(__shfl_xor_sync(ALL, x * 10000000019LL, 4), input(t ^ 4) * 10000000019LL);
    EXPECT(__shfl_xor_sync(ALL, (short)x, 4), input(t ^ 4));
    EXPECT(__half2float(__shfl_xor_sync(ALL, __float2half(x), 7)), input(t ^ 7));
    EXPECT(__high2float(__shfl_xor_sync(ALL, __floats2half2_rn(0, x), 7)), input(t ^ 7));
    EXPECT(__high2float(__shfl_xor_sync(ALL, __floats2bfloat162_rn(0, x), 7)), input(t ^ 7));
    EXPECT(__shfl_down(x, 1), input(lane == 31 ? t : t + 1));
}

// Block: 48 1 1
__global__ void votes_with_a_short_warp(Report* report) {
    int t = THREAD, first = t / 32 * 32, end = min(first + 32, 48), x = input(t);
    unsigned lanes = t < 32 ? ALL : 0xffff, positive = 0, alike = 0, bits = 0;
    int least = 100, most = -100;
    for (int other = first; other < end; other++) {
        positive |= unsigned(input(other) > 0) << other % 32;
        alike |= unsigned((input(other) & 3) == (x & 3)) << other % 32;
        least = min(least, input(other)), most = max(most, input(other)), bits ^= input(other);
    }
    EXPECT(__activemask(), lanes);
    EXPECT(__ballot_sync(lanes, x > 0), positive);
    EXPECT(__any_sync(lanes, t == 40), t >= 32);
    EXPECT(__all_sync(lanes, t != 3), t >= 32);
    EXPECT(__uni_sync(lanes, t < 40), t < 32);
    EXPECT(__match_any_sync(lanes, (long long)(x & 3) << 40), alike);
    int are_equal;
    EXPECT(__match_all_sync(lanes, t / 40, &are_equal), t < 32 ? ALL : 0);
    EXPECT(are_equal, t < 32);
    EXPECT(__reduce_add_sync(lanes, x), sum_of(first, end));
    EXPECT(__reduce_min_sync(lanes, x), least);
    EXPECT(__reduce_max_sync(lanes, x), most);
    EXPECT(__reduce_min_sync(lanes, x + 50u), least + 50u);
    EXPECT(__reduce_xor_sync(lanes, x), bits);
    EXPECT(__reduce_and_sync(lanes, t | 64), first | 64);
    EXPECT(__reduce_or_sync(t & 1 ? lanes & 0xaaaaaaaa : lanes & 0x55555555, 1 << (t & 1)), 1 << (t & 1));
    EXPECT(__syncthreads_count(t % 3), 32);
    EXPECT(__syncthreads_and(t < 47), 0);
    EXPECT(__syncthreads_or(t == 47), 1);
    EXPECT(__syncthreads_and(t < 48), 1);
}

// Narrow scratch serves it in three turns, the last with a short warp.
// Block: 584 1 1
__global__ void a_large_block(Report* report) {
    int t = THREAD, first = t / 32 * 32, end = min(first + 32, 584), x = input(t);
    unsigned lanes = t < 576 ? ALL : 0xff, positive = 0, alike = 0;
    for (int other = first; other < end; other++) {
        positive |= unsigned(input(other) > 0) << other % 32;
        alike |= unsigned((input(other) & 3) == (x & 3)) << other % 32;
    }
    EXPECT(__shfl_xor_sync(lanes, x, 5), input(t ^ 5));
    EXPECT(__ballot_sync(lanes, x > 0), positive);
    EXPECT(__match_any_sync(lanes, x & 3), alike);
    EXPECT(__reduce_add_sync(lanes, x), sum_of(first, end));
}

// On sub-groups these threads really return, since no barrier waits for them.
// Block: 128 1 1
__global__ void after_some_have_returned(Report* report) {
    int t = THREAD, first = t / 32 * 32, end = min(first + 32, 76), x = input(t);
    if (t >= 76) return;
    unsigned lanes = t < 64 ? ALL : 0xfff;
    EXPECT(__activemask(), lanes);
    EXPECT(__reduce_add_sync(ALL, x), sum_of(first, end));
    for (int turn = 0;; turn++) {
        if (turn > t % 32 / 4) return;
        lanes &= ALL << 4 * turn;
        EXPECT(__shfl_xor_sync(lanes, x + turn, 3), input(t ^ 3) + turn);
        EXPECT(__ballot_sync(lanes, 1), lanes);
    }
}
