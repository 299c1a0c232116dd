// Every use of a pointer whose space is known only at run time.
#include "check.h"

struct Record { char flag; float2 point; short counts[3]; int* link; };
__constant__ const int squares[4] = {0, 1, 4, 9};

TEST(arithmetic) {
    __shared__ int tile[4];
    int own[4];
    for (int i = 0; i < 4; i++) tile[i] = 10 + i, own[i] = 20 + i;
    const int* choices[5] = {in, tile, own, squares};
    const int thirds[4] = {2, 12, 22, 4};
    for (int k = 0; k < in[4]; k++) {
        const int* p = choices[k];
        CHECK(p[2] == thirds[k] && *(p + in[2]) == thirds[k]);
        p += 3;
        CHECK(p[-in[1]] == thirds[k] && p - choices[k] == 3 && choices[k] - p == -3);
        CHECK(p-- > choices[k] && *p++ == thirds[k] && *--p == thirds[k]);
        CHECK((choices[k] == tile) == (k == 1) && (own != choices[k]) == (k != 2));
        CHECK(__isGlobal(p) == (k == 0) && __isShared(p) == (k == 1));
        CHECK(__isLocal(p) == (k == 2) && __isConstant(p) == (k == 3));
    }
    CHECK(!choices[in[4]] && choices[in[1]] != nullptr);
    int* maybe = in[0] ? tile : nullptr;
    CHECK((in[1] ? maybe : own) == nullptr);
}

TEST(writes) {
    __shared__ Record common;
    __shared__ int tile[2];
    Record own;
    int mine[2];
    for (int k = 0; k < in[2]; k++) {
        Record* record = k ? &common : &own;
        *record = {1, {2, 3}, {4, 5, 6}, k ? mine : tile};
        record->point.y *= 2.5;
        record->counts[in[1]] <<= 2;
        CHECK(record->flag++ == 1 && --record->counts[2] == 5);
        *record->link++ = 40 + k;
        (*record->link = 1) += 2;
        CHECK((k ? (*record->link += 4) - 4 : atomicAdd(record->link, 4)) == 3);
        Record copy = *record;
        CHECK(copy.flag == 2 && copy.point.y == 7.5f && copy.counts[1] == 20);
    }
    CHECK(tile[0] == 40 && tile[1] == 7 && mine[0] == 41 && mine[1] == 7);
}

TEST(builtins) {
    __shared__ float common;
    float own;
    for (int k = 0; k < in[2]; k++) {
        float* whole = k ? &common : &own;
        CHECK(modff(k + 2.25f, whole) == 0.25f);
        if (__isShared(whole)) atomicAdd(whole, 0.5f);
    }
    CHECK(own == 2 && common == 3.5f);
}
