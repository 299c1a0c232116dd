// What the random programs call. Memory that threads pass values in without a barrier is accessed
// atomically, so that Oclgrind finds no race in the programs themselves.
#define THREAD (threadIdx.y * blockDim.x + threadIdx.x)
#define RANK (blockIdx.x * THREADS + THREAD)

struct Memory {
    unsigned totals[LOCKS], locks[LOCKS];
    unsigned sent[BLOCKS * THREADS], has_ended[BLOCKS * THREADS], messages[BLOCKS * THREADS][MESSAGES];
};

// Threads take turns with two boards, since any two barriers may be one.
__shared__ unsigned boards[2][THREADS], turns[THREADS], passed[THREADS];

struct Life {
    Memory* memory;
    __device__ Life(Memory* memory) : memory(memory) {
        boards[0][THREAD] = boards[1][THREAD] = turns[THREAD] = 0;
        __syncthreads();
    }
    __device__ ~Life() { atomicExch(&memory->has_ended[RANK], 1); }
};

#define MEET(value, distance) \
    { \
        unsigned* board = boards[turns[THREAD]++ % 2]; \
        board[THREAD] = value; \
        if (COUNTS) value += __syncthreads_count(value & 1); else __syncthreads(); \
        value += board[(THREAD + distance) % THREADS]; \
    }

__device__ unsigned pass(unsigned lanes, unsigned value, unsigned step) {
    unsigned present = __ballot_sync(lanes, 1), other = THREAD ^ step;
    passed[THREAD] = value;
    __syncwarp(lanes);
    value = present >> other % 32 & 1 ? passed[other] : 0;
    __syncwarp(lanes);
    return value;
}

__device__ unsigned message(Memory* memory, unsigned value, unsigned distance) {
    unsigned number = memory->sent[RANK]++, other = (RANK + distance) % (BLOCKS * THREADS);
    if (number >= MESSAGES) return 0;
    atomicExch(&memory->messages[RANK][number], value | 1);
    while (!atomicAdd(&memory->messages[other][number], 0) && !atomicAdd(&memory->has_ended[other], 0)) {}
    return atomicAdd(&memory->messages[other][number], 0);
}

// A thread that came between the load and the store would have its addition lost.
__device__ void add_and_unlock(Memory* memory, int lock, unsigned value) {
    unsigned total = atomicAdd(&memory->totals[lock], 0);
    __syncwarp(1u << THREAD % 32);
    atomicExch(&memory->totals[lock], total + value);
    __threadfence();
    atomicExch(&memory->locks[lock], 0);
}

__device__ void add_locked_0(Memory* memory, int lock, unsigned value) {
    while (atomicCAS(&memory->locks[lock], 0, 1) != 0) {}
    add_and_unlock(memory, lock, value);
}

__device__ void add_locked_1(Memory* memory, int lock, unsigned value) {
    for (bool is_done = false; !is_done;) {
        is_done = atomicExch(&memory->locks[lock], 1) == 0;
        if (is_done) add_and_unlock(memory, lock, value);
    }
}

__device__ void add_locked_2(Memory* memory, int lock, unsigned value) {
again:
    if (atomicOr(&memory->locks[lock], 1)) goto again;
    add_and_unlock(memory, lock, value);
}
