// Which lanes hold the same bits.
#include "marks.inc"

EXCHANGE("match", match_any) unsigned __match_any_sync(unsigned mask, unsigned value);

inline unsigned __match_any_sync(unsigned mask, unsigned long long value) {
    return __match_any_sync(mask, (unsigned)value) & __match_any_sync(mask, (unsigned)(value >> 32));
}

#define MATCH_ANY(T, bits) \
    inline unsigned __match_any_sync(unsigned mask, T value) { return __match_any_sync(mask, bits); }

MATCH_ANY(int, (unsigned)value)
MATCH_ANY(long, (unsigned long long)value)
MATCH_ANY(unsigned long, (unsigned long long)value)
MATCH_ANY(long long, (unsigned long long)value)
MATCH_ANY(float, __float_as_uint(value))
MATCH_ANY(double, __double_as_longlong(value))

template <class T> unsigned __match_all_sync(unsigned mask, T value, int* are_equal) {
    *are_equal = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
    return *are_equal ? mask : 0;
}
