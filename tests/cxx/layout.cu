// Bases, reused tail padding, bit-fields, unions and arrays keep the host's bytes.
#include <cstddef>

#include "log.h"

struct Empty {};
struct Padded {
    int wide;
    char narrow[2];
    __host__ __device__ constexpr Padded(int x = 1) : wide(x), narrow{char(x + 1), 3} {}
    __device__ void reset() { *this = Padded(9); }
};
struct Between : Padded { using Padded::Padded; };
struct Filling : Between, Empty {
    char tail = 5;
    using Between::Between;
};
struct Listed : Padded { char tail; };
struct Left { int left; };
struct Right { short right; };
struct Joined : Left, Right { int own; };
struct Bits { unsigned a : 3; int b : 7; bool c : 1; unsigned long long d : 40; char e; short f : 9; };
struct Tight { char before; unsigned crossing : 20; };
#pragma pack(push, 1)
struct Packed { unsigned a : 5, b : 30; long long c : 50; };
#pragma pack(pop)
union Overlap { unsigned low : 4; int whole; };
struct Tagged {
    enum Kind : unsigned char { Small, Large = 200 } kind : 8;
    union { int number; struct { short x, y; }; };
    mutable int reads;
    __device__ int read() const { return ++reads + x; }
};

__device__ Bits table[2] = {{5, -3, true, 1ull << 39, 'e', -200}};
__device__ Filling filled(4);
__device__ int numbers[4] = {1, 2, 3, 4};
__device__ int* third = numbers + 2;
__constant__ const char word[] = "h\xe9llo";

__device__ void show(Log& log, const Bits& bits) {
    log(bits.a), log(bits.b), log(bits.c), log(bits.d), log(bits.e), log(bits.f);
}
__device__ void assign(Empty& to, const Empty& from) { to = from; }
__device__ int spoil(Bits& bits) { bits.b = 11; return 2; }

__device__ void test(Log& log, int seed, int* global) {
    log(sizeof(Filling)), log(sizeof(Joined)), log(sizeof(Bits)), log(sizeof(Packed)), log(sizeof(Tagged));
    Filling filling(seed);
    filling.reset();
    static_cast<Between&>(filling) = Between(seed + 3);
    assign(filling, Empty{});
    log(filling.wide * 1000 + filling.narrow[0] * 10 + filling.tail);
    Listed listed{{seed}, 8};
    Padded sliced = listed;
    log(sliced.narrow[0] + listed.tail + filled.tail + filled.narrow[0]);

    Joined* joined = reinterpret_cast<Joined*>(global);
    *joined = {{1}, {2}, 3};
    Right* right = seed & 1 ? joined : nullptr;
    log(right ? right->right + static_cast<Joined*>(right)->own : static_cast<Joined*>(right) == nullptr);

    Bits bits{unsigned(seed + 6), seed - 4, seed > 2, 0xffffffffffull, 1, short(seed * 70)};
    show(log, bits);
    log(bits.a++), log(--bits.b), log(bits.d += seed), log(bits.f = 300);
    bits.a += spoil(bits);
    bits.c = seed & 4;
    bits.b >>= 1;
    log(bits.a - 9 < 0);
    show(log, bits), show(log, table[seed & 1]);
    Tight tight{1, 0xabcde};
    tight.crossing += seed << 14;
    Packed packed{31, 0x2aaaaaaa, -seed};
    packed.b ^= seed * 0x1111111;
    packed.c *= 1ll << 40;
    log(tight.before), log(tight.crossing), log(packed.a), log(packed.b), log(packed.c);
    Overlap overlap{};
    overlap.whole = 0x70;
    overlap.low = seed + 12;
    log(overlap.low);

    const Tagged tagged{Tagged::Large, {seed + 0x20001}, 0};
    log(tagged.read()), log(tagged.read()), log(tagged.kind), log(tagged.y);
    Padded many[9], copies[2][2] = {{seed}};
    char text[8] = "ab";
    log(many[8].narrow[0] + copies[0][0].wide + copies[1][1].wide + text[1] + text[7]);
    log(*third + word[seed % 6]);
}
