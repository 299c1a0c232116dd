// Atomic operations for a block or the whole system. OpenCL C 1.2 has one scope for them all.

#define IN_SCOPE(name, does, scope, marks) \
    template <class T, class Value> \
    [[cu2cl::atomic(does)]] marks T name##scope(T* address, Value value) { \
        return name(address, value); \
    }

#define SCOPE(scope, marks) \
    IN_SCOPE(atomicAdd, "add", scope, marks) \
    IN_SCOPE(atomicSub, "subtract", scope, marks) \
    IN_SCOPE(atomicExch, "exchange", scope, marks) \
    IN_SCOPE(atomicMin, "min", scope, marks) \
    IN_SCOPE(atomicMax, "max", scope, marks) \
    IN_SCOPE(atomicAnd, "and", scope, marks) \
    IN_SCOPE(atomicOr, "or", scope, marks) \
    IN_SCOPE(atomicXor, "xor", scope, marks) \
    IN_SCOPE(atomicInc, "increment", scope, marks) \
    IN_SCOPE(atomicDec, "decrement", scope, marks) \
    template <class T, class Expected, class Value> \
    [[cu2cl::atomic("compare_and_swap")]] marks \
    T atomicCAS##scope(T* address, Expected expected, Value value) { \
        return atomicCAS(address, expected, value); \
    }

SCOPE(_block, )
SCOPE(_system, [[cu2cl::system_scope]])
