// Which memory a pointer points into. The pass that infers address spaces answers for a function's
// own parameter, so these have bodies that are not inlined.

#define SPACE_TEST(name, memory) \
    namespace cu2cl { [[cu2cl::points_into(#memory)]] bool is_##memory(const void* address); } \
    inline unsigned name(const void* address) { \
        if (cu2cl::is_##memory(address)) return 1; \
        return 0; \
    }

SPACE_TEST(__isGlobal, global)
SPACE_TEST(__isShared, shared)
SPACE_TEST(__isConstant, constant)
SPACE_TEST(__isLocal, local)
