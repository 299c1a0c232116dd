// Shuffles of a 16-bit floating type and of its pair.
#ifndef SHUFFLE_FLOAT16

#define SHUFFLE_FLOAT16(name, Lane, T, T2, bits_as_pair) \
    inline T name(unsigned mask, T value, Lane lane, int width = 32) { \
        value.__x = name(mask, (unsigned)value.__x, lane, width); \
        return value; \
    } \
    inline T2 name(unsigned mask, T2 value, Lane lane, int width = 32) { \
        return cu2cl::bits_as_pair(name(mask, cu2cl::pair_bits(value), lane, width)); \
    }

#define SHUFFLES_FLOAT16(T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_sync, int, T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_up_sync, unsigned, T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_down_sync, unsigned, T, T2, bits_as_pair) \
    SHUFFLE_FLOAT16(__shfl_xor_sync, int, T, T2, bits_as_pair)

#endif
