// `lanes`, through which a warp's work-items exchange values where the hardware cannot.
//
// It has a word for each of 256 work-items at most, since `__local` memory is scarce. In a larger
// group they take turns, and each turn has two barriers.
//
// PoCL has plenty, and is slow at barriers and unsure of loops around them. There it is wide, with 72
// words for each warp: two rows of 32 values, and a byte for each lane that says which row is next.
// Taking turns with the rows lets one barrier do for each exchange, since nobody can come back to a
// row before all have passed the barrier that follows their reading it.

//@ CU2CL_WIDE_SCRATCH
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CU2CL_WIDE_SCRATCH 1
#else
#define CU2CL_WIDE_SCRATCH 0
#endif

//@ cu2cl_threads +position
uint cu2cl_threads(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

//@ cu2cl_lanes_present cu2cl_thread cu2cl_threads
// How many lanes this warp has. The first test folds where the driver knows the group's size.
uint cu2cl_lanes_present(void) {
    return cu2cl_threads() % 32 == 0 ? 32 : min(cu2cl_threads() - cu2cl_thread() / 32 * 32, 32u);
}

//@ cu2cl_read_in_turns cu2cl_lanes_present
uint cu2cl_read_in_turns(uint value, uint lane, __local uint* lanes) {
    uint thread = cu2cl_thread(), found = 0;
    for (uint first = 0; first < cu2cl_threads(); first += 256) {
        uint place = thread - first;
        if (place < 256) lanes[place] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < 256 && lane < cu2cl_lanes_present()) found = lanes[place / 32 * 32 + lane];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    return found;
}

//@ cu2cl_combine_in_turns cu2cl_lanes_present cu2cl_combine
// Combines what the lanes in `mask` offer. For '=' it tells which offer the same as this one.
uint cu2cl_combine_in_turns(char operation, uint value, uint mask, __local uint* lanes) {
    uint thread = cu2cl_thread(), total = 0;
    for (uint first = 0; first < cu2cl_threads(); first += 256) {
        uint place = thread - first, count = place < 256 ? cu2cl_lanes_present() : 0;
        if (place < 256) lanes[place] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint lane = 0; lane < count; lane++) {
            uint offer = lanes[place / 32 * 32 + lane];
            if (operation == '=') total |= (uint)(offer == value) << lane & mask;
            else total = cu2cl_combine(operation, total, offer & -(mask >> lane & 1));
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    return total;
}

//@ cu2cl_start_lanes cu2cl_lanes_present CU2CL_WIDE_SCRATCH
// The lanes that a short last warp lacks always offer zero.
void cu2cl_start_lanes(__local uint* lanes) {
#if CU2CL_WIDE_SCRATCH
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    ((__local uchar*)(rows + 64))[thread % 32] = 0;
    if (thread % 32 == 0)
        for (uint lane = cu2cl_lanes_present(); lane < 32; lane++) rows[lane] = rows[32 + lane] = 0;
#endif
}

//@ cu2cl_exchange cu2cl_thread CU2CL_WIDE_SCRATCH
// Offers a value to this warp in wide scratch, and returns the row of all its lanes' offers.
__local const uint* cu2cl_exchange(uint value, __local uint* lanes) {
    uint thread = cu2cl_thread();
    __local uint* rows = lanes + thread / 32 * 72;
    __local uint* row = rows + (((__local uchar*)(rows + 64))[thread % 32] ^= 32);
    row[thread % 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return row;
}

//@ cu2cl_or_lanes
uint cu2cl_or_lanes(__local const uint* row) {
    uint bits = 0;
    #pragma unroll
    for (uint lane = 0; lane < 32; lane++) bits |= row[lane];
    return bits;
}
