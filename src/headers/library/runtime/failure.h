// `assert` and `__trap`. The first thread to fail leaves a report for the host, and a pass makes
// threads return after a function with the mark `stops_thread`.

[[cu2cl::buffer("assertions")]] __device__ cu2cl::FailureReport assertions;

namespace cu2cl {

inline bool is_first_failure(unsigned kind) {
    if (atomicCAS(&assertions.kind, 0, kind) != 0) return false;
    assertions.block[0] = blockIdx.x;
    assertions.block[1] = blockIdx.y;
    assertions.block[2] = blockIdx.z;
    assertions.thread[0] = threadIdx.x;
    assertions.thread[1] = threadIdx.y;
    assertions.thread[2] = threadIdx.z;
    return true;
}

[[cu2cl::opencl("cu2cl_exit"), cu2cl::support("cu2cl_exit"), cu2cl::exit]] void exit_thread();

inline void copy_text(char* to, unsigned long room, const char* text) {
    for (; *text && room > 1; room--) *to++ = *text++;
}

}  // namespace cu2cl

[[cu2cl::stops_thread, cu2cl::reports_assertion]]
inline void __assert_fail(const char* condition, const char* file, unsigned line,
                          const char* function) {
    if (cu2cl::is_first_failure(1)) {
        assertions.line = line;
        cu2cl::copy_text(assertions.file, sizeof assertions.file, file);
        cu2cl::copy_text(assertions.function, sizeof assertions.function, function);
        cu2cl::copy_text(assertions.condition, sizeof assertions.condition, condition);
    }
    cu2cl::exit_thread();
}

#define TRAP(name) \
    [[cu2cl::stops_thread]] inline void name() { \
        cu2cl::is_first_failure(2); \
        cu2cl::exit_thread(); \
    }

TRAP(__trap)
TRAP(__brkpt)
TRAP(__builtin_trap)
