// Shuffles of any trivially copyable type, word by word, as cooperative groups and CUB offer them.

namespace cu2cl {

#define SHUFFLE_AS_IS(name, builtin, T) \
    inline T name(unsigned mask, T value, unsigned lane, int width) { \
        return builtin(mask, value, lane, width); \
    }

#define SHUFFLE_ANY(name, builtin, kind) \
    SHUFFLE_AS_IS(name, builtin, int) \
    SHUFFLE_AS_IS(name, builtin, unsigned) \
    SHUFFLE_AS_IS(name, builtin, float) \
    SHUFFLE_AS_IS(name, builtin, double) \
    template <class T> \
    [[cu2cl::shuffle(kind)]] T name(unsigned mask, T value, unsigned lane, int width) { \
        constexpr int count = (sizeof(T) + 3) / 4; \
        unsigned words[count] = {}; \
        memcpy(words, &value, sizeof(T)); \
        for (int i = 0; i < count; i++) words[i] = builtin(mask, words[i], lane, width); \
        memcpy(&value, words, sizeof(T)); \
        return value; \
    }

SHUFFLE_ANY(shuffle_from, __shfl_sync, "index")
SHUFFLE_ANY(shuffle_up, __shfl_up_sync, "up")
SHUFFLE_ANY(shuffle_down, __shfl_down_sync, "down")
SHUFFLE_ANY(shuffle_xor, __shfl_xor_sync, "xor")

}  // namespace cu2cl
