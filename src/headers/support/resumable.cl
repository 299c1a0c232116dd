// Resumable threads. A work-group runs one block at a time, in rounds. In each, every thread that
// can goes on until it has to wait; then the waits that can end are settled, first in each warp and
// then in the block. So the work-group's barriers are the three of `cu2cl_settle`, whatever the
// threads do, and it may be of any size.
//
// All that outlasts a round is in the buffer `state`: a `cu2cl_grid`, and a slot for each
// work-group. A slot has a `cu2cl_block`, the block's frame, any dynamic shared memory, and then a
// `cu2cl_wait` and a frame for each thread. `rewrite/resumable/frames.rs` has their sizes.
//
// OpenCL promises no progress between work-groups, and no common view of memory until a launch
// ends. So a block that may be waiting for another stays in its slot until the next launch.

//@ cu2cl_grid
// The host zeroes the buffer, and writes the launch's sizes.
typedef struct {
    uint size[3], block_size[3], dynamic_shared_bytes;
    // Until this is set, the host launches the kernel again.
    uint is_done;
    uint started, finished;
    // How many blocks are at the grid's barrier, and the first launch that may pass it.
    uint arrived, open_from;
} cu2cl_grid;

//@ cu2cl_wait
// What a thread waits for. The first three need no one else; from `CU2CL_SYNCWARP` on they need the
// lanes of a mask, and the shuffles come last.
enum {
    CU2CL_READY, CU2CL_YIELDED, CU2CL_POLLED_IN_VAIN, CU2CL_EXITED, CU2CL_CONVERGENCE, CU2CL_GRID,
    CU2CL_BARRIER, CU2CL_ARRIVAL, CU2CL_SYNCWARP, CU2CL_BALLOT, CU2CL_MATCH, CU2CL_REDUCE,
    CU2CL_SHFL, CU2CL_SHFL_UP, CU2CL_SHFL_DOWN, CU2CL_SHFL_XOR
};

typedef struct {
    uint kind;
    // A mask, a barrier's number, or the rank of a point of convergence.
    uint key;
    // A source lane, an operator, or a barrier's count of threads (zero for the whole block).
    uint operand;
    uint value, result;
    // The innermost place in the user's code.
    uint line;
    __constant char* file;
} cu2cl_wait;

//@ cu2cl_block
// PTX's sixteen, and one for each tile of 64 threads or more.
#define CU2CL_BARRIERS 48
// The rounds in which threads spin before their block makes way for others.
#define CU2CL_SPINS 64

typedef struct {
    // The lanes that have not exited, and those that are in each of these states.
    uint live, ready, yielded, polling, at_grid;
    // Some lane has stopped polling in this round.
    uint is_stirred;
    // When all live lanes are at one barrier, the warp arrives, is counted there, and is released.
    uint has_arrived, is_counted, is_released, votes, result;
} cu2cl_warp_state;

typedef struct {
    // Counts of warps, a bit for each warp that waits, and a count of threads.
    uint expected, arrived, waiting, votes;
} cu2cl_barrier;

typedef struct {
    // Frames hold pointers, which are void if the driver moves a buffer between two launches.
    ulong addresses;
    uint is_occupied, is_new, goes_on, rank, launch, spins, idle_rounds;
    // One more than the launch in which it came to the grid's barrier, while it waits there.
    uint grid_arrival, passes_grid;
    cu2cl_barrier barriers[CU2CL_BARRIERS];
    cu2cl_warp_state warps[32];
} cu2cl_block;

//@ cu2cl_scheduler cu2cl_grid
// What a work-item knows of the launch, and of the thread that it is running.
typedef struct {
    uint thread_index[3], block_index[3], block_size[3], grid_size[3];
    uint threads, blocks, block, rank, next_rank, thread_bytes;
    // The sum of the addresses of the kernel's buffers.
    ulong addresses;
    bool may_park, is_waiting;
    uint order, line;
    __constant char* file;
    __global cu2cl_grid* grid;
    __global uchar *slot, *threads_state;
} cu2cl_scheduler;

//@ cu2cl_start cu2cl_scheduler +position
void cu2cl_start(cu2cl_scheduler* s, __global uint* state) {
    s->grid = (__global cu2cl_grid*)state;
    for (int axis = 0; axis < 3; axis++) {
        s->grid_size[axis] = s->grid->size[axis];
        s->block_size[axis] = s->grid->block_size[axis];
    }
    s->threads = s->block_size[0] * s->block_size[1] * s->block_size[2];
    s->blocks = s->grid_size[0] * s->grid_size[1] * s->grid_size[2];
    s->block = get_group_id(0);
    s->next_rank = get_local_id(0);
}

//@ cu2cl_enter cu2cl_scheduler +position
void cu2cl_split_rank(uint rank, const uint* size, uint* index) {
    index[0] = rank % size[0];
    index[1] = rank / size[0] % size[1];
    index[2] = rank / size[0] / size[1];
}

// Turns to the next of this work-item's threads in the block, if there is one.
bool cu2cl_enter(cu2cl_scheduler* s) {
    s->rank = s->next_rank;
    s->next_rank = s->rank < s->threads ? s->rank + get_local_size(0) : get_local_id(0);
    cu2cl_split_rank(s->rank, s->block_size, s->thread_index);
    cu2cl_split_rank(s->block, s->grid_size, s->block_index);
    return s->rank < s->threads;
}

//@ cu2cl_end_block cu2cl_scheduler +position
// For threads that never wait, which need no slot. The next block gets this one's shared memory.
void cu2cl_end_block(cu2cl_scheduler* s) {
    barrier(CLK_LOCAL_MEM_FENCE);
    s->block += get_num_groups(0);
}

//@ cu2cl_has_block cu2cl_scheduler
bool cu2cl_has_block(const cu2cl_scheduler* s) {
    return s->block < s->blocks;
}

//@ cu2cl_use_slot cu2cl_scheduler cu2cl_wait cu2cl_block +position
typedef char cu2cl_fits_its_room[sizeof(cu2cl_block) <= 2304 && sizeof(cu2cl_wait) <= 32 ? 1 : -1];

void cu2cl_use_slot(cu2cl_scheduler* s, ulong block_bytes, uint thread_bytes, bool may_park, ulong addresses) {
    ulong dynamic_bytes = may_park ? (s->grid->dynamic_shared_bytes + 127) / 128 * 128 : 0;
    ulong bytes = block_bytes + dynamic_bytes + (ulong)((s->threads + 31) / 32 * 32) * thread_bytes;
    s->slot = (__global uchar*)s->grid + 128 + get_group_id(0) * bytes;
    s->threads_state = s->slot + block_bytes + dynamic_bytes;
    s->thread_bytes = thread_bytes;
    s->may_park = may_park;
    s->addresses = addresses;
    s->is_waiting = false;
}

__global cu2cl_block* cu2cl_block_of(const cu2cl_scheduler* s) {
    return (__global cu2cl_block*)s->slot;
}

__global cu2cl_wait* cu2cl_wait_of(const cu2cl_scheduler* s, uint rank) {
    return (__global cu2cl_wait*)(s->threads_state + (ulong)rank * s->thread_bytes);
}

//@ cu2cl_in_block cu2cl_scheduler
__global uchar* cu2cl_in_block(const cu2cl_scheduler* s, uint offset) {
    return s->slot + offset;
}

//@ cu2cl_in_thread cu2cl_use_slot
__global uchar* cu2cl_in_thread(const cu2cl_scheduler* s, uint offset) {
    return (__global uchar*)cu2cl_wait_of(s, s->rank) + offset;
}

//@ cu2cl_has_round cu2cl_use_slot
bool cu2cl_has_round(const cu2cl_scheduler* s) {
    return cu2cl_block_of(s)->goes_on;
}

//@ cu2cl_next_thread cu2cl_use_slot cu2cl_enter
// Turns to the next of this work-item's threads that can go on in this round, if there is one.
bool cu2cl_next_thread(cu2cl_scheduler* s) {
    __global cu2cl_block* block = cu2cl_block_of(s);
    if (s->is_waiting) {
        __global cu2cl_wait* wait = cu2cl_wait_of(s, s->rank);
        if (wait->kind == CU2CL_CONVERGENCE) wait->key = s->order;
        wait->file = s->file;
        wait->line = s->line;
    }
    s->is_waiting = false;
    s->order = s->line = 0;
    s->block = block->rank;
    while (block->is_occupied && block->addresses == s->addresses && cu2cl_enter(s)) {
        __global cu2cl_wait* wait = cu2cl_wait_of(s, s->rank);
        __global cu2cl_warp_state* warp = block->warps + s->rank / 32;
        bool is_released = warp->is_released && wait->kind != CU2CL_EXITED;
        if (is_released) wait->result = warp->result;
        if (is_released || block->is_new || wait->kind <= CU2CL_POLLED_IN_VAIN ||
            (wait->kind == CU2CL_GRID && block->passes_grid)) {
            // Unless it comes to another wait.
            wait->kind = CU2CL_EXITED;
            return true;
        }
    }
    return false;
}

//@ cu2cl_await cu2cl_use_slot
// Notes what the thread waits for, in the fields of `cu2cl_wait`. It must then suspend itself.
void cu2cl_await(cu2cl_scheduler* s, uint kind, uint key, uint operand, uint value) {
    __global cu2cl_wait* wait = cu2cl_wait_of(s, s->rank);
    wait->kind = kind;
    wait->key = key;
    wait->operand = operand;
    wait->value = value;
    s->is_waiting = true;
}

//@ cu2cl_suspend_at cu2cl_scheduler
// Each function on the way out adds the rank of its statement, and the first of the user's its place.
void cu2cl_suspend_at(cu2cl_scheduler* s, uint order, __constant char* file, uint line) {
    s->order += order;
    if (s->line == 0) {
        s->file = file;
        s->line = line;
    }
}

//@ cu2cl_outcome cu2cl_use_slot
uint cu2cl_outcome(const cu2cl_scheduler* s) {
    return cu2cl_wait_of(s, s->rank)->result;
}

//@ cu2cl_settle_warp cu2cl_use_slot cu2cl_combine
uint cu2cl_first_lane(uint lanes) {
    return 31 - clz(lanes & -lanes);
}

// Those of the lanes whose wait has the kind and the key of the first one's.
uint cu2cl_alike(const cu2cl_scheduler* s, uint base, uint lanes) {
    __global cu2cl_wait* first = cu2cl_wait_of(s, base + cu2cl_first_lane(lanes));
    uint alike = 0;
    for (; lanes; lanes &= lanes - 1) {
        __global cu2cl_wait* wait = cu2cl_wait_of(s, base + cu2cl_first_lane(lanes));
        if (wait->kind == first->kind && wait->key == first->key) alike |= lanes & -lanes;
    }
    return alike;
}

// Does the operation that the `members` wait at. The lanes in `offering` have a value.
void cu2cl_complete(const cu2cl_scheduler* s, uint base, uint members, uint offering) {
    uint kind = cu2cl_wait_of(s, base + cu2cl_first_lane(members))->kind;
    uint total = kind == CU2CL_CONVERGENCE ? members : 0;
    for (uint rest = kind == CU2CL_BALLOT || kind == CU2CL_REDUCE ? members : 0; rest; rest &= rest - 1) {
        __global cu2cl_wait* wait = cu2cl_wait_of(s, base + cu2cl_first_lane(rest));
        if (kind == CU2CL_REDUCE) total = cu2cl_combine(wait->operand, total, wait->value);
        else if (wait->value) total |= rest & -rest & wait->key;
    }
    for (uint rest = members; rest; rest &= rest - 1) {
        __global cu2cl_wait* wait = cu2cl_wait_of(s, base + cu2cl_first_lane(rest));
        uint result = total;
        if (kind >= CU2CL_SHFL && offering >> wait->operand & 1)
            result = cu2cl_wait_of(s, base + wait->operand)->value;
        for (uint others = kind == CU2CL_MATCH ? members : 0; others; others &= others - 1)
            if (cu2cl_wait_of(s, base + cu2cl_first_lane(others))->value == wait->value)
                result |= others & -others;
        wait->result = result;
        wait->kind = CU2CL_READY;
    }
}

void cu2cl_settle_warp(const cu2cl_scheduler* s, uint base, __global cu2cl_warp_state* warp) {
    uint live = 0, ready = 0, yielded = 0, polling = 0, converging = 0, at_grid = 0, at_barrier = 0;
    uint offering = 0, votes = 0, earliest = UINT_MAX;
    for (uint lane = 0; lane < min(32u, s->threads - base); lane++) {
        __global cu2cl_wait* wait = cu2cl_wait_of(s, base + lane);
        uint kind = wait->kind, bit = 1u << lane;
        if (kind != CU2CL_EXITED) live |= bit;
        if (kind == CU2CL_READY) ready |= bit;
        if (kind == CU2CL_YIELDED) yielded |= bit;
        if (kind == CU2CL_POLLED_IN_VAIN) polling |= bit;
        if (kind == CU2CL_GRID) at_grid |= bit;
        if (kind >= CU2CL_SYNCWARP) offering |= bit;
        if (kind == CU2CL_CONVERGENCE) {
            converging |= bit;
            earliest = min(earliest, wait->key);
        }
        if (kind == CU2CL_BARRIER || kind == CU2CL_ARRIVAL) {
            at_barrier |= bit;
            votes += wait->value != 0;
        }
    }
    for (uint rest = offering, members; rest; rest &= ~members) {
        members = cu2cl_alike(s, base, rest);
        if (cu2cl_wait_of(s, base + cu2cl_first_lane(rest))->key & live & ~members) continue;
        cu2cl_complete(s, base, members, offering);
        ready |= members;
    }
    // The lanes that are furthest behind go first, so that they catch up. Nobody waits for a spin.
    uint is_hurried = yielded | polling, is_quiet = !ready;
    for (uint rest = is_hurried || is_quiet ? converging : 0, members; rest; rest &= ~members) {
        members = cu2cl_alike(s, base, rest);
        if (!is_hurried && cu2cl_wait_of(s, base + cu2cl_first_lane(rest))->key != earliest) continue;
        cu2cl_complete(s, base, members, 0);
        ready |= members;
    }

    if (warp->is_released) warp->is_counted = warp->is_released = false;
    warp->has_arrived = live && at_barrier == live && !warp->is_counted && cu2cl_alike(s, base, live) == live;
    warp->votes = votes;
    warp->live = live;
    warp->ready = ready;
    warp->yielded = yielded;
    warp->is_stirred = warp->polling & ~polling;
    warp->polling = polling;
    warp->at_grid = at_grid;
}

//@ cu2cl_settle_barriers cu2cl_settle_warp
void cu2cl_release(__global cu2cl_block* block, uint warps, uint result) {
    for (; warps; warps &= warps - 1) {
        __global cu2cl_warp_state* warp = block->warps + cu2cl_first_lane(warps);
        warp->is_released = true;
        warp->ready = warp->live;
        warp->result = result;
    }
}

void cu2cl_open(__global cu2cl_block* block, __global cu2cl_barrier* named) {
    cu2cl_release(block, named->waiting, named->votes);
    named->arrived = named->waiting = named->votes = 0;
}

// A barrier counts whole warps, and does not wait for those that have exited.
void cu2cl_settle_barriers(const cu2cl_scheduler* s, __global cu2cl_block* block) {
    uint warps = (s->threads + 31) / 32, live = 0;
    for (uint index = 0; index < warps; index++) {
        __global cu2cl_warp_state* warp = block->warps + index;
        if (warp->live) live |= 1u << index;
        if (!warp->has_arrived) continue;
        __global cu2cl_wait* wait = cu2cl_wait_of(s, 32 * index + cu2cl_first_lane(warp->live));
        __global cu2cl_barrier* named = block->barriers + wait->key % CU2CL_BARRIERS;
        warp->is_counted = true;
        named->expected = wait->operand ? (wait->operand + 31) / 32 : warps;
        named->votes += warp->votes;
        if (wait->kind == CU2CL_ARRIVAL) cu2cl_release(block, 1u << index, 0);
        else named->waiting |= 1u << index;
        if (++named->arrived == named->expected) cu2cl_open(block, named);
    }
    if (live == 0) return;
    __global cu2cl_warp_state* first = block->warps + cu2cl_first_lane(live);
    uint key = cu2cl_wait_of(s, 32 * cu2cl_first_lane(live) + cu2cl_first_lane(first->live))->key;
    __global cu2cl_barrier* named = block->barriers + key % CU2CL_BARRIERS;
    if (named->waiting == live && named->arrived + warps - popcount(live) >= named->expected)
        cu2cl_open(block, named);
}

//@ cu2cl_report_deadlock cu2cl_settle_warp cu2cl_enter
// Fills in the report of `shared/failure_report.h` for the first thread that is stuck.
void cu2cl_report_deadlock(const cu2cl_scheduler* s, __global uint* report) {
    if (atomic_cmpxchg(report, 0, 3) != 0) return;
    uint rank = 0, index[3];
    while (cu2cl_wait_of(s, rank)->kind == CU2CL_EXITED) rank++;
    __global cu2cl_wait* wait = cu2cl_wait_of(s, rank);
    cu2cl_split_rank(rank, s->block_size, index);
    for (int axis = 0; axis < 3; axis++) report[5 + axis] = index[axis];
    cu2cl_split_rank(s->block, s->grid_size, index);
    for (int axis = 0; axis < 3; axis++) report[2 + axis] = index[axis];
    report[1] = wait->line;
    for (int at = 0; wait->line && at < 255 && wait->file[at]; at++)
        ((__global char*)(report + 8))[at] = wait->file[at];
}

//@ cu2cl_settle cu2cl_settle_barriers cu2cl_report_deadlock +position
uint cu2cl_read(__global uint* word) {
    return atomic_or(word, 0);
}

// Gives the slot the first block that has not started, if there is one and no thread has failed.
bool cu2cl_take_block(const cu2cl_scheduler* s, __global cu2cl_block* block, __global uint* report) {
    __global cu2cl_grid* grid = s->grid;
    if (cu2cl_read(report)) return false;
    block->addresses = s->addresses;
    block->idle_rounds = 0;
    if (block->is_occupied && atomic_inc(&grid->finished) == s->blocks - 1) atomic_xchg(&grid->is_done, 1);
    block->rank = cu2cl_read(&grid->started) < s->blocks ? atomic_inc(&grid->started) : s->blocks;
    for (int index = 0; index < CU2CL_BARRIERS; index++) cu2cl_open(block, block->barriers + index);
    return block->is_occupied = block->is_new = block->rank < s->blocks;
}

// A block passes only in a later launch than any block arrived in, when it sees all that they wrote.
bool cu2cl_pass_grid(const cu2cl_scheduler* s, __global cu2cl_block* block, __global uint* report) {
    __global cu2cl_grid* grid = s->grid;
    if (block->grid_arrival == 0) {
        block->grid_arrival = block->launch + 1;
        if (atomic_inc(&grid->arrived) == s->blocks - 1) {
            atomic_xchg(&grid->arrived, 0);
            atomic_xchg(&grid->open_from, block->grid_arrival);
        }
        return false;
    }
    uint open_from = cu2cl_read(&grid->open_from);
    if (open_from < block->grid_arrival && (cu2cl_read(&grid->finished) || s->blocks > get_num_groups(0)))
        cu2cl_report_deadlock(s, report);
    block->passes_grid = block->grid_arrival <= open_from && open_from <= block->launch;
    if (block->passes_grid) block->grid_arrival = 0;
    return block->passes_grid;
}

// Whether the work-group has another round to do in this launch.
bool cu2cl_settle_block(const cu2cl_scheduler* s, __global cu2cl_block* block, __global uint* report) {
    block->is_new = block->passes_grid = false;
    if (!block->is_occupied) return cu2cl_take_block(s, block, report);
    if (block->addresses != s->addresses) {
        atomic_cmpxchg(report, 0, 4);
        return false;
    }
    cu2cl_settle_barriers(s, block);
    uint live = 0, moving = 0, yielded = 0, away_from_grid = 0;
    for (uint index = 0; index < (s->threads + 31) / 32; index++) {
        __global cu2cl_warp_state* warp = block->warps + index;
        live |= warp->live;
        moving |= warp->ready | warp->yielded | warp->is_stirred;
        yielded |= warp->yielded;
        away_from_grid |= warp->live & ~warp->at_grid;
    }
    if (live == 0) return cu2cl_take_block(s, block, report);
    if (away_from_grid == 0) return cu2cl_pass_grid(s, block, report);
    // In the first such round a thread may have done what another, which ran before it, polls for.
    block->idle_rounds = moving ? 0 : block->idle_rounds + 1;
    if (block->idle_rounds == 2) cu2cl_report_deadlock(s, report);
    if (yielded && ++block->spins % CU2CL_SPINS == 0) return !s->may_park && !cu2cl_read(report);
    return block->idle_rounds < 2;
}

void cu2cl_settle(const cu2cl_scheduler* s, __global uint* report) {
    __global cu2cl_block* block = cu2cl_block_of(s);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint index = get_local_id(0); block->is_occupied && 32 * index < s->threads; index += get_local_size(0))
        cu2cl_settle_warp(s, 32 * index, block->warps + index);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        block->goes_on = cu2cl_settle_block(s, block, report);
        block->launch += !block->goes_on;
        if (!block->goes_on && cu2cl_read(report)) {
            block->is_occupied = false;
            atomic_xchg(&s->grid->is_done, 1);
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

//@ cu2cl_await_shuffle cu2cl_await cu2cl_shfl_source cu2cl_shfl_up_source cu2cl_shfl_down_source cu2cl_shfl_xor_source
void cu2cl_await_shuffle(cu2cl_scheduler* s, uint kind, uint mask, uint value, uint step, int width) {
    int lane = s->rank % 32;
    int source = kind == CU2CL_SHFL_UP     ? cu2cl_shfl_up_source(lane, step, width)
                 : kind == CU2CL_SHFL_DOWN ? cu2cl_shfl_down_source(lane, step, width)
                 : kind == CU2CL_SHFL_XOR  ? cu2cl_shfl_xor_source(lane, step, width)
                                           : cu2cl_shfl_source(lane, step, width);
    cu2cl_await(s, kind, mask, source, value);
}
