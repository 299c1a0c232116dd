// Shuffles of a 16-bit floating type and of its pair.
#ifndef SHUFFLE_FLOAT16

#define SHUFFLE_FLOAT16(name, kind, Lane, T, T2, bits_as_pair) \
    [[cu2cl::shuffle(kind)]] inline T name(unsigned mask, T value, Lane lane, int width = 32) { \
        value.__x = name(mask, (unsigned)value.__x, lane, width); \
        return value; \
    } \
    [[cu2cl::shuffle(kind)]] inline T2 name(unsigned mask, T2 value, Lane lane, int width = 32) { \
        return cu2cl::bits_as_pair(name(mask, cu2cl::pair_bits(value), lane, width)); \
    }

#define SHUFFLES_FLOAT16(T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_sync, "index", int, T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_up_sync, "up", unsigned, T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_down_sync, "down", unsigned, T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_xor_sync, "xor", int, T, T2, bits_as_pair)

#endif
