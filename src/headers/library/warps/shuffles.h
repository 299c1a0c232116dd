// Shuffles of arithmetic values. A 64-bit value travels as two words.
#include "marks.inc"

#define SHUFFLE_32(name, kind, Lane, T, as_T, bits) \
    SHUFFLES(kind) COLLECTIVE("shuffle", name, \
               as_T "(" HELPER(name) "($0, " bits ", $2, $3" SHUFFLE_ADDED "))") \
    T __##name##_sync(unsigned mask, T value, Lane lane, int width = 32);

#define SHUFFLE_64(name, kind, Lane, T) \
    SHUFFLES(kind) inline T __##name##_sync(unsigned mask, T value, Lane lane, int width = 32) { \
        unsigned low = __##name##_sync(mask, (unsigned)value, lane, width); \
        unsigned high = __##name##_sync(mask, (unsigned)(value >> 32), lane, width); \
        return (unsigned long long)high << 32 | low; \
    }

#define SHUFFLE(name, kind, Lane) \
    SHUFFLES(kind) EXCHANGE("shuffle", name) \
    unsigned __##name##_sync(unsigned mask, unsigned value, Lane lane, int width = 32); \
    SHUFFLE_32(name, kind, Lane, int, "as_int", "$1") \
    SHUFFLE_32(name, kind, Lane, float, "as_float", "as_uint($1)") \
    SHUFFLE_64(name, kind, Lane, long) \
    SHUFFLE_64(name, kind, Lane, unsigned long) \
    SHUFFLE_64(name, kind, Lane, long long) \
    SHUFFLE_64(name, kind, Lane, unsigned long long) \
    SHUFFLES(kind) \
    inline double __##name##_sync(unsigned mask, double value, Lane lane, int width = 32) { \
        return __longlong_as_double(__##name##_sync(mask, __double_as_longlong(value), lane, width)); \
    }

SHUFFLE(shfl, "index", int)
SHUFFLE(shfl_up, "up", unsigned)
SHUFFLE(shfl_down, "down", unsigned)
SHUFFLE(shfl_xor, "xor", int)
