#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>

#include <cstdint>

#include "check.h"

struct Record {
    uint8_t tag;
    struct {
        int16_t parts[3];
    } inner;
    uint64_t wide;
};

static_assert(sizeof(size_t) == 8 && sizeof(uintptr_t) == 8 && sizeof(ulong) == 8, "");
static_assert(sizeof(int_fast16_t) == 8 && sizeof(int_least16_t) == 2 && sizeof(ushort) == 2, "");
static_assert(offsetof(Record, inner.parts[2]) == 6 && offsetof(Record, wide) == 8, "");
static_assert(sizeof(INT_MIN) == 4 && sizeof(INT64_C(1)) == 8 && sizeof(FLT_MAX) == 4, "");
static_assert(INT32_MIN < 0 && UINT32_MAX + 1 == 0 && SIZE_MAX == (std::size_t)-1, "");

__device__ int check(int one) {
    CHECK((int8_t)(127 + one) == INT8_MIN && (std::uint16_t)-one == USHRT_MAX);
    CHECK((uint)-one == UINT_MAX && LLONG_MAX - one == INT64_MAX - 1);
    CHECK(one + FLT_EPSILON > one && one + FLT_EPSILON / 2 == one);
    CHECK(one + DBL_EPSILON > one && FLT_MIN * one > 0);

    float real = one;
    uint32_t bits;
    CHECK(memcpy(&bits, &real, sizeof bits) == &bits && bits == 0x3f800000);

    Record record;
    memset(&record, 0x100 + one, sizeof record);
    CHECK(record.inner.parts[1] == 0x0101 && record.wide == UINT64_C(0x0101010101010101));

    int* nothing = NULL;
    CHECK(nothing == NULL && !nothing);
    return 0;
}
