// Integer reductions over a warp's lanes.
#include "marks.inc"

namespace cu2cl {

// The operation is `+`, `|`, `^`, or `>` for the largest.
EXCHANGE("reduce", reduce) unsigned reduce_lanes(unsigned mask, unsigned value, char operation);

}  // namespace cu2cl

// Flipping bits before and after turns the other operations into those.
#define REDUCE(name, T, operation, flipped) \
    inline T name(unsigned mask, T value) { \
        return cu2cl::reduce_lanes(mask, value ^ flipped, operation) ^ flipped; \
    }

REDUCE(__reduce_add_sync, unsigned, '+', 0u)
REDUCE(__reduce_add_sync, int, '+', 0u)
REDUCE(__reduce_max_sync, unsigned, '>', 0u)
REDUCE(__reduce_max_sync, int, '>', 0x80000000u)
REDUCE(__reduce_min_sync, unsigned, '>', 0xffffffffu)
REDUCE(__reduce_min_sync, int, '>', 0x7fffffffu)
REDUCE(__reduce_or_sync, unsigned, '|', 0u)
REDUCE(__reduce_and_sync, unsigned, '|', 0xffffffffu)
REDUCE(__reduce_xor_sync, unsigned, '^', 0u)
