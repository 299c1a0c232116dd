// Atomic operations for a block or the whole system. OpenCL C 1.2 has one scope, the device, and
// the host does not touch memory while a kernel runs.
#pragma cu2cl provides atomic*_block atomic*_system
#pragma cu2cl after atomics/integer.h atomics/real.h

#define IN_SCOPE(name, scope) \
    template <class T, class Value> T name##scope(T* address, Value value) { \
        return name(address, value); \
    }

#define SCOPE(scope) \
    IN_SCOPE(atomicAdd, scope) \
    IN_SCOPE(atomicSub, scope) \
    IN_SCOPE(atomicExch, scope) \
    IN_SCOPE(atomicMin, scope) \
    IN_SCOPE(atomicMax, scope) \
    IN_SCOPE(atomicAnd, scope) \
    IN_SCOPE(atomicOr, scope) \
    IN_SCOPE(atomicXor, scope) \
    IN_SCOPE(atomicInc, scope) \
    IN_SCOPE(atomicDec, scope) \
    template <class T, class Expected, class Value> \
    T atomicCAS##scope(T* address, Expected expected, Value value) { \
        return atomicCAS(address, expected, value); \
    }

SCOPE(_block)
SCOPE(_system)
