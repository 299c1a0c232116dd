// The barriers and copies of `cuda_awbarrier_primitives.h` and `cuda_pipeline_primitives.h`.
#pragma cu2cl needs cuda_primitives

typedef unsigned long long __mbarrier_t, __mbarrier_token_t;

inline void __pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0) {
    if (size == 16) cu2cl::start_copy<16>(to, from, 16 - zeros);
    else if (size == 8) cu2cl::start_copy<8>(to, from, 8 - zeros);
    else cu2cl::start_copy<4>(to, from, 4 - zeros);
}

inline void __pipeline_commit() { cu2cl::commit_copies(); }
inline void __pipeline_wait_prior(size_t left) { cu2cl::await_copies(left); }
inline void __pipeline_arrive_on(__mbarrier_t*) { cu2cl::finish_copies(); }

constexpr unsigned __mbarrier_maximum_count() { return (1 << 14) - 1; }

#if __CU2CL_NVIDIA__ && __CUDA_ARCH__ >= 800

// The hardware's barrier, on which the program's own PTX may work too.
#define PLACE "r"((unsigned)__cvta_generic_to_shared(barrier))

#define ARRIVAL(name, instruction) \
    inline __mbarrier_token_t name(__mbarrier_t* barrier) { \
        __mbarrier_token_t token; \
        asm volatile("mbarrier." instruction ".shared.b64 %0, [%1];" : "=l"(token) : PLACE : "memory"); \
        return token; \
    }

#define TEST(name, instruction, Phase, constraint) \
    inline bool name(__mbarrier_t* barrier, Phase phase) { \
        unsigned has_passed; \
        asm volatile("{ .reg .pred p; mbarrier." instruction ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                     : "=r"(has_passed) : PLACE, constraint(phase + 0) : "memory"); \
        return has_passed; \
    }

inline void __mbarrier_init(__mbarrier_t* barrier, unsigned expected) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" : : PLACE, "r"(expected) : "memory");
}

inline void __mbarrier_inval(__mbarrier_t* barrier) {
    asm volatile("mbarrier.inval.shared.b64 [%0];" : : PLACE : "memory");
}

ARRIVAL(__mbarrier_arrive, "arrive")
ARRIVAL(__mbarrier_arrive_and_drop, "arrive_drop")
TEST(__mbarrier_test_wait, "test_wait", __mbarrier_token_t, "l")
TEST(__mbarrier_test_wait_parity, "test_wait.parity", bool, "r")

#else

#define PHASES ((cu2cl::Phases<cuda::thread_scope_block>*)barrier)

inline void __mbarrier_init(__mbarrier_t* barrier, unsigned expected) { *PHASES = PHASES->of(expected); }
inline void __mbarrier_inval(__mbarrier_t*) {}
inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) { return PHASES->arrive(); }

inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
    PHASES->expected.add(-1);
    return PHASES->arrive();
}

inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
    return PHASES->has_passed(token % 2);
}

inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) { return PHASES->has_passed(parity); }

#endif

// These may give up at any time.
inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, unsigned) {
    return __mbarrier_test_wait(barrier, token);
}

inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, unsigned) {
    return __mbarrier_test_wait_parity(barrier, parity);
}
