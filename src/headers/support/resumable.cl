// Resumable threads. A work-group runs one block at a time, in rounds. In each, every thread that
// can goes on until it has to wait, and then the waits that can end are settled. So the work-group's
// barriers are those of `cu2cl_settle`, whatever the threads do, and it may be of any size.
//
// Most rounds are simple: each warp operation has all its lanes, or the block is at its barrier.
// Each thread finds that out from one neighbour. Only in the others, the tangled ones, does one
// work-item go through each warp's lanes, and one through the warps.
//
// The buffer `state` has a `cu2cl_grid`, and a slot for each work-group. A slot has a `cu2cl_block`,
// the block's frame, any dynamic shared memory, a `cu2cl_warp_state` for each warp, and the threads'
// frames. `rewrite/resumable/slots.rs` has their sizes. A work-item with only one thread holds its
// frame in private memory until the launch ends. No `__local` memory is used, as the block may need all.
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

//@ cu2cl_warp_state
// What a thread waits for. The first three need no one else. From `CU2CL_CONVERGENCE` on they are
// warp operations, from `CU2CL_SYNCWARP` on they have a mask, and the shuffles come last.
enum {
    CU2CL_READY, CU2CL_YIELDED, CU2CL_POLLED_IN_VAIN, CU2CL_EXITED, CU2CL_GRID, CU2CL_BARRIER,
    CU2CL_ARRIVAL, CU2CL_CONVERGENCE, CU2CL_SYNCWARP, CU2CL_BALLOT, CU2CL_MATCH, CU2CL_REDUCE,
    CU2CL_SHFL, CU2CL_SHFL_UP, CU2CL_SHFL_DOWN, CU2CL_SHFL_XOR
};

// Sets of those.
#define CU2CL_FREE ((1u << CU2CL_EXITED) - 1)
#define CU2CL_IN_WARP (~0u << CU2CL_CONVERGENCE)

typedef struct {
    uint kind[32];
    // A mask, a barrier's number, or the rank of a point of convergence.
    uint key[32];
    // A source lane, an operator, or a barrier's count of threads (zero for the whole block).
    uint operand[32];
    uint value[32], result[32];

    // The rest is for tangled rounds. The lanes with which each does its warp operation, if it does.
    uint members[32];
    // The innermost place in the user's code.
    uint line[32];
    __constant char* file[32];
    // The lanes that have not exited, and those that are in each of these states.
    uint live, ready, yielded, polling, at_grid;
    // Some lane has stopped polling in this round.
    uint is_stirred;
    // When all live lanes are at one barrier, the warp arrives, is counted there, and is released.
    uint has_arrived, is_counted, is_released, votes, all_votes;
} cu2cl_warp_state;

//@ cu2cl_block
// PTX's sixteen, and one for each tile of 64 threads or more.
#define CU2CL_BARRIERS 48
// The rounds in which threads spin before their block makes way for others.
#define CU2CL_SPINS 64

typedef struct {
    // Counts of warps, a bit for each warp that waits, and a count of threads.
    uint expected, arrived, waiting, votes;
} cu2cl_barrier;

typedef struct {
    // Frames hold pointers, which are void if the driver moves a buffer between two launches.
    ulong addresses;
    // The kinds of wait in this round.
    uint seen;
    uint is_occupied, is_new, goes_on, rank, launch, idle_rounds, has_used_barriers;
    // One more than the launch in which it came to the grid's barrier, while it waits there.
    uint grid_arrival, passes_grid;
    cu2cl_barrier barriers[CU2CL_BARRIERS];
} cu2cl_block;

//@ cu2cl_scheduler cu2cl_grid
// What a work-item knows of the launch, of the round, and of the thread that it is running.
typedef struct {
    uint thread_index[3], block_index[3], block_size[3], grid_size[3];
    uint threads, blocks, block, rank, next_rank, frame_bytes;
    // The sum of the addresses of the kernel's buffers.
    ulong addresses;
    bool may_park, has_block, goes_on, is_tangled;
    // The kinds of wait that are over in all threads, and a count of the rounds with a spin.
    uint over, spins;
    bool holds_frame, is_waiting;
    uint kind, key, operand, value, outcome, line;
    __constant char* file;
    __global cu2cl_grid* grid;
    __global uchar *slot, *warps;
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

//@ cu2cl_split_rank
void cu2cl_split_rank(uint rank, const uint* size, uint* index) {
    index[0] = rank % size[0];
    index[1] = rank / size[0] % size[1];
    index[2] = rank / size[0] / size[1];
}

//@ cu2cl_enter cu2cl_scheduler cu2cl_split_rank +position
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

//@ cu2cl_use_slot cu2cl_scheduler cu2cl_warp_state cu2cl_block cu2cl_split_rank +position
#define CU2CL_WARP_BYTES 1280
typedef char cu2cl_block_fits[sizeof(cu2cl_block) <= 896 ? 1 : -1];
typedef char cu2cl_warp_fits[sizeof(cu2cl_warp_state) <= CU2CL_WARP_BYTES ? 1 : -1];

__global cu2cl_block* cu2cl_block_of(const cu2cl_scheduler* s) {
    return (__global cu2cl_block*)s->slot;
}

__global cu2cl_warp_state* cu2cl_warp_of(const cu2cl_scheduler* s, uint rank) {
    return (__global cu2cl_warp_state*)(s->warps + rank / 32 * CU2CL_WARP_BYTES);
}

// Takes in what the last tangled round has decided.
void cu2cl_follow_block(cu2cl_scheduler* s) {
    __global cu2cl_block* block = cu2cl_block_of(s);
    s->goes_on = block->goes_on;
    s->has_block = block->is_occupied && block->addresses == s->addresses;
    s->over = block->is_new ? ~0u : CU2CL_FREE | block->passes_grid << CU2CL_GRID;
    cu2cl_split_rank(block->rank, s->grid_size, s->block_index);
}

void cu2cl_use_slot(cu2cl_scheduler* s, ulong block_bytes, uint thread_bytes, bool may_park, ulong addresses) {
    ulong dynamic_bytes = may_park ? (s->grid->dynamic_shared_bytes + 127) / 128 * 128 : 0;
    ulong bytes = block_bytes + dynamic_bytes + (ulong)((s->threads + 31) / 32 * 32) * thread_bytes;
    s->slot = (__global uchar*)s->grid + 128 + get_group_id(0) * bytes;
    s->warps = s->slot + block_bytes + dynamic_bytes;
    s->frame_bytes = thread_bytes - CU2CL_WARP_BYTES / 32;
    s->may_park = may_park;
    s->addresses = addresses;
    s->is_tangled = true;
    s->holds_frame = false;
    s->spins = s->line = 0;
    s->file = 0;
    cu2cl_follow_block(s);
}

//@ cu2cl_in_block cu2cl_scheduler
__global uchar* cu2cl_in_block(const cu2cl_scheduler* s, uint offset) {
    return s->slot + offset;
}

//@ cu2cl_in_thread cu2cl_use_slot
__global uchar* cu2cl_in_thread(const cu2cl_scheduler* s, uint offset) {
    return (__global uchar*)cu2cl_warp_of(s, s->threads + 31) + (ulong)s->rank * s->frame_bytes + offset;
}

//@ cu2cl_next_thread cu2cl_use_slot +position
// Turns to the next of this work-item's threads that can go on in this round, if there is one.
bool cu2cl_next_thread(cu2cl_scheduler* s) {
    for (; s->has_block && s->next_rank < s->threads; s->next_rank += get_local_size(0)) {
        __global cu2cl_warp_state* warp = cu2cl_warp_of(s, s->next_rank);
        uint lane = s->next_rank % 32, kind = s->holds_frame ? s->kind : warp->kind[lane];
        bool is_released = s->is_tangled && kind != CU2CL_EXITED && warp->is_released;
        if (!(s->over >> kind & 1 || is_released || (s->is_tangled && warp->members[lane]))) continue;

        s->outcome = kind >= CU2CL_CONVERGENCE ? warp->result[lane] : is_released ? warp->all_votes : 0;
        s->rank = s->next_rank;
        s->next_rank += get_local_size(0);
        if (!s->holds_frame) cu2cl_split_rank(s->rank, s->block_size, s->thread_index);
        // Unless it comes to another wait.
        s->kind = CU2CL_EXITED;
        s->key = s->operand = s->value = s->line = 0;
        s->is_waiting = false;
        return true;
    }
    s->next_rank = get_local_id(0);
    return false;
}

//@ cu2cl_leave cu2cl_use_slot +position
void cu2cl_note_place(const cu2cl_scheduler* s) {
    cu2cl_warp_of(s, s->rank)->file[s->rank % 32] = s->file;
    cu2cl_warp_of(s, s->rank)->line[s->rank % 32] = s->line;
}

// Shows the others what the thread waits for. Says whether its frame must make way for another.
bool cu2cl_leave(cu2cl_scheduler* s) {
    __global cu2cl_warp_state* warp = cu2cl_warp_of(s, s->rank);
    uint lane = s->rank % 32;
    warp->kind[lane] = s->kind;
    warp->key[lane] = s->key;
    warp->operand[lane] = s->operand;
    warp->value[lane] = s->value;
    s->holds_frame = s->threads <= get_local_size(0);
    if (!s->holds_frame) cu2cl_note_place(s);
    return !s->holds_frame;
}

//@ cu2cl_await cu2cl_scheduler cu2cl_warp_state
// Notes what the thread waits for, as in `cu2cl_warp_state`. It must then suspend itself.
void cu2cl_await(cu2cl_scheduler* s, uint kind, uint key, uint operand, uint value) {
    s->kind = kind;
    s->key = key;
    s->operand = operand;
    s->value = value;
    s->is_waiting = true;
}

//@ cu2cl_suspend_at cu2cl_scheduler cu2cl_warp_state
// Each function on the way out adds the rank of its statement, and the first of the user's its place.
void cu2cl_suspend_at(cu2cl_scheduler* s, uint order, __constant char* file, uint line) {
    if (s->kind == CU2CL_CONVERGENCE) s->key += order;
    if (s->line == 0) {
        s->file = file;
        s->line = line;
    }
}

//@ cu2cl_survey cu2cl_use_slot
uint cu2cl_first_lane(uint lanes) {
    return 31 - clz(lanes & -lanes);
}

// The lanes that this thread's wait names, of those that its warp has.
uint cu2cl_named_lanes(const cu2cl_scheduler* s, uint rank) {
    __global cu2cl_warp_state* warp = cu2cl_warp_of(s, rank);
    uint lanes = ~0u >> (32 - min(32u, s->threads - rank / 32 * 32));
    return warp->kind[rank % 32] >= CU2CL_SYNCWARP ? lanes & warp->key[rank % 32] : lanes;
}

// What a thread adds to the kinds that are seen. A wait that is not simple adds `CU2CL_READY` too.
// A warp operation is simple if each of its lanes finds the next, round the circle, at its like.
uint cu2cl_survey(const cu2cl_scheduler* s, uint rank) {
    __global cu2cl_warp_state* warp = cu2cl_warp_of(s, rank);
    uint lane = rank % 32, kind = warp->kind[lane], key = warp->key[lane];
    uint lanes = cu2cl_named_lanes(s, rank), later = lanes & ~1u << lane;
    uint next = cu2cl_first_lane(later ? later : lanes | 1u << lane);
    bool is_alike = warp->kind[next] == kind && warp->key[next] == key;
    bool is_simple = kind == CU2CL_BARRIER ? !(key | warp->operand[lane] | warp->value[lane])
                                           : kind < CU2CL_CONVERGENCE || (is_alike && lanes >> lane & 1);
    if (!is_simple) return 1u << kind | 1u << CU2CL_READY;
    // The last of a run speaks for it.
    return is_alike && later ? 0 : 1u << kind;
}

//@ cu2cl_complete cu2cl_survey cu2cl_combine
// Gives a thread the result of its warp operation, if that is done in this round.
void cu2cl_complete(const cu2cl_scheduler* s, uint rank) {
    __global cu2cl_warp_state* warp = cu2cl_warp_of(s, rank);
    uint lane = rank % 32, kind = warp->kind[lane], operand = warp->operand[lane];
    if (kind < CU2CL_CONVERGENCE) return;
    uint members = s->is_tangled ? warp->members[lane] : cu2cl_named_lanes(s, rank);
    uint result = kind == CU2CL_CONVERGENCE ? members : 0;
    if (kind >= CU2CL_SHFL && warp->kind[operand] >= CU2CL_SYNCWARP) result = warp->value[operand];
    for (uint rest = kind >= CU2CL_BALLOT && kind < CU2CL_SHFL ? members : 0; rest; rest &= rest - 1) {
        uint value = warp->value[cu2cl_first_lane(rest)];
        if (kind == CU2CL_REDUCE) result = cu2cl_combine(operand, result, value);
        else if (kind == CU2CL_MATCH ? value == warp->value[lane] : value != 0)
            result |= rest & -rest & (kind == CU2CL_MATCH ? ~0u : warp->key[lane]);
    }
    warp->result[lane] = result;
}

//@ cu2cl_settle_warp cu2cl_survey
// Those of the lanes whose wait has the kind and the key of the first one's.
uint cu2cl_alike(__global const cu2cl_warp_state* warp, uint lanes) {
    uint kind = warp->kind[cu2cl_first_lane(lanes)], key = warp->key[cu2cl_first_lane(lanes)], alike = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint lane = cu2cl_first_lane(lanes);
        if (warp->kind[lane] == kind && warp->key[lane] == key) alike |= 1u << lane;
    }
    return alike;
}

void cu2cl_unite(__global cu2cl_warp_state* warp, uint members) {
    for (uint rest = members; rest; rest &= rest - 1) warp->members[cu2cl_first_lane(rest)] = members;
}

void cu2cl_settle_warp(__global cu2cl_warp_state* warp, uint lanes) {
    uint live = 0, ready = 0, yielded = 0, polling = 0, converging = 0, at_grid = 0, at_barrier = 0;
    uint offering = 0, votes = 0, earliest = UINT_MAX;
    for (uint lane = 0; lane < lanes; lane++) {
        uint kind = warp->kind[lane], bit = 1u << lane;
        if (kind != CU2CL_EXITED) live |= bit;
        if (kind == CU2CL_READY) ready |= bit;
        if (kind == CU2CL_YIELDED) yielded |= bit;
        if (kind == CU2CL_POLLED_IN_VAIN) polling |= bit;
        if (kind == CU2CL_GRID) at_grid |= bit;
        if (kind >= CU2CL_SYNCWARP) offering |= bit;
        if (kind == CU2CL_CONVERGENCE) {
            converging |= bit;
            earliest = min(earliest, warp->key[lane]);
        }
        if (kind == CU2CL_BARRIER || kind == CU2CL_ARRIVAL) {
            at_barrier |= bit;
            votes += warp->value[lane] != 0;
        }
    }
    for (uint lane = 0; lane < lanes; lane++) warp->members[lane] = 0;
    for (uint rest = offering, members; rest; rest &= ~members) {
        members = cu2cl_alike(warp, rest);
        if (warp->key[cu2cl_first_lane(rest)] & live & ~members) continue;
        cu2cl_unite(warp, members);
        ready |= members;
    }
    // The lanes that are furthest behind go first, so that they catch up. Nobody waits for a spin.
    uint is_hurried = yielded | polling, is_quiet = !ready;
    for (uint rest = is_hurried || is_quiet ? converging : 0, members; rest; rest &= ~members) {
        members = cu2cl_alike(warp, rest);
        if (!is_hurried && warp->key[cu2cl_first_lane(rest)] != earliest) continue;
        cu2cl_unite(warp, members);
        ready |= members;
    }

    if (warp->is_released) warp->is_counted = warp->is_released = false;
    warp->has_arrived = live && at_barrier == live && !warp->is_counted && cu2cl_alike(warp, live) == live;
    warp->votes = votes;
    warp->live = live;
    warp->ready = ready;
    warp->yielded = yielded;
    warp->is_stirred = warp->polling & ~polling;
    warp->polling = polling;
    warp->at_grid = at_grid;
}

//@ cu2cl_settle_barriers cu2cl_survey
void cu2cl_release(const cu2cl_scheduler* s, uint warps, uint votes) {
    for (; warps; warps &= warps - 1) {
        __global cu2cl_warp_state* warp = cu2cl_warp_of(s, 32 * cu2cl_first_lane(warps));
        warp->is_released = true;
        warp->ready = warp->live;
        warp->all_votes = votes;
    }
}

void cu2cl_open(const cu2cl_scheduler* s, __global cu2cl_barrier* named) {
    cu2cl_release(s, named->waiting, named->votes);
    named->arrived = named->waiting = named->votes = 0;
}

// A barrier counts whole warps, and does not wait for those that have exited.
void cu2cl_settle_barriers(const cu2cl_scheduler* s, __global cu2cl_block* block) {
    uint warps = (s->threads + 31) / 32, live = 0;
    for (uint index = 0; index < warps; index++) {
        __global cu2cl_warp_state* warp = cu2cl_warp_of(s, 32 * index);
        if (warp->live) live |= 1u << index;
        if (!warp->has_arrived) continue;
        uint lane = cu2cl_first_lane(warp->live), threads = warp->operand[lane];
        __global cu2cl_barrier* named = block->barriers + warp->key[lane] % CU2CL_BARRIERS;
        warp->is_counted = block->has_used_barriers = true;
        named->expected = threads ? (threads + 31) / 32 : warps;
        named->votes += warp->votes;
        if (warp->kind[lane] == CU2CL_ARRIVAL) cu2cl_release(s, 1u << index, 0);
        else named->waiting |= 1u << index;
        if (++named->arrived == named->expected) cu2cl_open(s, named);
    }
    if (live == 0) return;
    __global cu2cl_warp_state* first = cu2cl_warp_of(s, 32 * cu2cl_first_lane(live));
    __global cu2cl_barrier* named = block->barriers + first->key[cu2cl_first_lane(first->live)] % CU2CL_BARRIERS;
    if (named->waiting == live && named->arrived + warps - popcount(live) >= named->expected)
        cu2cl_open(s, named);
}

//@ cu2cl_report_deadlock cu2cl_use_slot
// Fills in the report of `shared/failure_report.h` for the first thread that is stuck.
void cu2cl_report_deadlock(const cu2cl_scheduler* s, __global uint* report) {
    if (atomic_cmpxchg(report, 0, 3) != 0) return;
    uint rank = 0, index[3];
    while (cu2cl_warp_of(s, rank)->kind[rank % 32] == CU2CL_EXITED) rank++;
    cu2cl_split_rank(rank, s->block_size, index);
    for (int axis = 0; axis < 3; axis++) {
        report[2 + axis] = s->block_index[axis];
        report[5 + axis] = index[axis];
    }
    report[1] = cu2cl_warp_of(s, rank)->line[rank % 32];
    __constant char* file = cu2cl_warp_of(s, rank)->file[rank % 32];
    for (int at = 0; report[1] && at < 255 && file[at]; at++) ((__global char*)(report + 8))[at] = file[at];
}

//@ cu2cl_settle cu2cl_leave cu2cl_complete cu2cl_settle_warp cu2cl_settle_barriers cu2cl_report_deadlock +position
uint cu2cl_read(__global uint* word) {
    return atomic_or(word, 0);
}

// Gives the slot the first block that has not started, if there is one and no thread has failed.
bool cu2cl_take_block(const cu2cl_scheduler* s, __global cu2cl_block* block, __global uint* report) {
    __global cu2cl_grid* grid = s->grid;
    if (block->rank >= s->blocks || cu2cl_read(report)) return false;
    if (s->may_park && s->has_block && atomic_inc(&grid->finished) == s->blocks - 1)
        atomic_xchg(&grid->is_done, 1);
    for (int index = 0; block->has_used_barriers && index < CU2CL_BARRIERS; index++)
        cu2cl_open(s, block->barriers + index);
    block->addresses = s->addresses;
    block->idle_rounds = block->has_used_barriers = 0;
    block->rank = atomic_inc(&grid->started);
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
bool cu2cl_settle_block(const cu2cl_scheduler* s, bool is_live, __global uint* report) {
    __global cu2cl_block* block = cu2cl_block_of(s);
    block->is_new = block->passes_grid = false;
    if (block->is_occupied && !s->has_block) {
        atomic_cmpxchg(report, 0, 4);
        return false;
    }
    if (!is_live) return cu2cl_take_block(s, block, report);
    cu2cl_settle_barriers(s, block);
    uint moving = 0, yielded = 0, away_from_grid = 0;
    for (uint rank = 0; rank < s->threads; rank += 32) {
        __global cu2cl_warp_state* warp = cu2cl_warp_of(s, rank);
        moving |= warp->ready | warp->yielded | warp->is_stirred;
        yielded |= warp->yielded;
        away_from_grid |= warp->live & ~warp->at_grid;
    }
    if (away_from_grid == 0) return cu2cl_pass_grid(s, block, report);
    // In the first such round a thread may have done what another, which ran before it, polls for.
    block->idle_rounds = moving ? 0 : block->idle_rounds + 1;
    if (block->idle_rounds == 2) cu2cl_report_deadlock(s, report);
    if (yielded && s->spins % CU2CL_SPINS == 0) return !s->may_park && !cu2cl_read(report);
    return block->idle_rounds < 2;
}

// The kinds of wait that are over, if the round is simple, and otherwise none.
// The barrier can wait while some go on, as they come to rest or have a tangled round in the end.
uint cu2cl_simply_over(const cu2cl_scheduler* s, uint seen) {
    uint moving = seen & (CU2CL_IN_WARP | 1u << CU2CL_YIELDED);
    if (seen & ~moving & ~(1u << CU2CL_BARRIER)) return 0;
    if (seen >> CU2CL_YIELDED & 1 && s->spins % CU2CL_SPINS == 0) return 0;
    return moving || cu2cl_block_of(s)->barriers[0].arrived ? moving : seen;
}

void cu2cl_settle(cu2cl_scheduler* s, __global uint* report) {
    __global cu2cl_block* block = cu2cl_block_of(s);
    uint item = get_local_id(0), items = get_local_size(0), seen = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint rank = item; s->has_block && rank < s->threads; rank += items) seen |= cu2cl_survey(s, rank);
    if (seen) atomic_or(&block->seen, seen);
    barrier(CLK_GLOBAL_MEM_FENCE);
    seen = block->seen & ~(1u << CU2CL_EXITED);
    s->spins += seen >> CU2CL_YIELDED & 1;
    s->over = cu2cl_simply_over(s, seen);
    s->is_tangled = s->over == 0;
    s->goes_on = true;
    if (s->is_tangled && seen) {
        if (s->holds_frame) cu2cl_note_place(s);
        for (uint rank = 32 * item; rank < s->threads; rank += 32 * items)
            cu2cl_settle_warp(cu2cl_warp_of(s, rank), min(32u, s->threads - rank));
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint rank = item; seen & CU2CL_IN_WARP && rank < s->threads; rank += items) cu2cl_complete(s, rank);
    if (item == 0) block->seen = 0;
    if (item == 0 && s->is_tangled) {
        block->goes_on = cu2cl_settle_block(s, seen != 0, report);
        block->launch += !block->goes_on;
        if (!block->goes_on && cu2cl_read(report)) {
            block->is_occupied = false;
            atomic_xchg(&s->grid->is_done, 1);
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (s->is_tangled) cu2cl_follow_block(s);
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
