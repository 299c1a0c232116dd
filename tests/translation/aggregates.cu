// Declarators, initialisers, and the layout of structs, measured in the translated code itself.
#include "expect.cuh"

#define OFFSET(object, member) ((char*)&(object).member - (char*)&(object))
#define STRIDE(array) ((char*)&(array)[1] - (char*)&(array)[0])

struct Empty {};
struct __attribute__((packed)) Packed { char tag; int value; short rest; };
#pragma pack(push, 2)
struct HalfPacked { char tag; double value; };
#pragma pack(pop)
struct __align__(32) Aligned { int value; };
struct Spaced { char tag; alignas(16) int value; Empty nothing; float3 position; };
struct Node { int value; Node* next; };
struct Odd;
struct Even { Odd* odd; };
struct Odd { Even even; int value; };
struct Tagged {
    int kind;
    union { char small; long long large; };
    struct { short low, high; };
};
union Word { char first; unsigned bits; float real; };
struct Flags { unsigned kind : 3; int delta : 5; bool last : 1; };
typedef int Row[3];

__global__ void layout(int one) {
    Packed packed[2] = {{1, 2 * one, 3}};
    EXPECT(STRIDE(packed) == 7 && OFFSET(packed[0], rest) == 5 && packed[0].value == 2);
    HalfPacked half[2] = {{1, 2.5 * one}};
    EXPECT(STRIDE(half) == 10 && OFFSET(half[0], value) == 2 && half[0].value == 2.5);
    Aligned aligned[2];
    Empty empty[2];
    EXPECT(STRIDE(aligned) == 32 && STRIDE(empty) == 1);
    Spaced spaced[2] = {{'a', one, {}, {1, 2, 3}}};
    EXPECT(STRIDE(spaced) == 48 && OFFSET(spaced[0], value) == 16);
    EXPECT(OFFSET(spaced[0], position) == 24 && spaced[0].position.z == 3 && spaced[1].value == 0);
    Tagged tagged = {};
    tagged.high = one;
    EXPECT(tagged.large == 0 && OFFSET(tagged, large) == 8 && OFFSET(tagged, high) == 18);
}

__global__ void members(int one) {
    Node last = {2, nullptr}, first = {one, &last};
    EXPECT(first.next->value == 2 && !first.next->next);
    Odd odd = {{&odd}, 5 * one};
    EXPECT(odd.even.odd->even.odd->value == 5);
    Word word = {};
    word.real = one;
    EXPECT(word.bits == 0x3f800000);
    Flags flags = {7, -16, true};
    flags.kind += one, flags.delta -= one;
    EXPECT(flags.kind == 0 && flags.delta == 15 && flags.last);
}

__device__ Row* second_row(Row* rows) { return rows + 1; }

__global__ void declarators(int one) {
    int grid[2][3] = {1, 2, 3, 4 * one}, *cell = grid[1], (*row)[3] = grid, *both[2] = {cell, *row};
    EXPECT(*cell == 4 && row[1][1] == 0 && both[1][2] == 3 && (*second_row(grid))[0] == 4);
    int* const fixed = cell;
    const int* const* volatile indirect = &fixed;
    EXPECT(**indirect == 4 && 2[*grid] == 3 && &grid[1][2] - cell == 2);
    char text[8] = "a\"??/\0011";
    const char* literal = "tab\there";
    EXPECT(text[one] == '"' && text[4] == '/' && text[5] == 1 && text[6] == '1' && literal[3] == 9);
}
