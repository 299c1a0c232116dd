// The marks of an operation that lanes or threads do together. On the portable target the compiler
// appends two arguments to each call of an `EXCHANGE` or a `BLOCK_VOTE`: who is active, and scratch.
#ifndef HELPER

#if __CU2CL_NVIDIA__
#define HELPER(name) "cu2cl_ptx_" #name
#define SHUFFLE_ADDED ""
#else
#define HELPER(name) "cu2cl_" #name
#define SHUFFLE_ADDED ", $4, $5"
#endif

#define COLLECTIVE(kind, name, text) \
    [[cu2cl::collective(kind), cu2cl::opencl(text), cu2cl::support(HELPER(name))]]
#define EXCHANGE(kind, name) COLLECTIVE(kind, name, HELPER(name))
#define SHUFFLES(kind) [[cu2cl::shuffle(kind)]]
#define BLOCK_VOTE(name) COLLECTIVE("block_vote", name, HELPER(name))

#endif
