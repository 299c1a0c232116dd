#include <cstddef>
#include <list>
#include <memory>
#include <vector>
#include "same.h"

#define LAYOUT(type, size, alignment) static_assert(sizeof(type) == size && alignof(type) == alignment, #type)

struct Empty {};
struct Other {};
struct OnEmpty : Empty, Other { int i; };
struct Clash : Empty { Empty first; int i; };
struct Plain { int i; char c; };
struct OnPlain : Plain { char d; };
struct Built { Built(); int i; char c; };
struct OnBuilt : Built { char d; };
class Hidden { int i; char c; };
struct OnHidden : Hidden { char d; };
struct Defaulted { int i = 0; char c; };
struct OnDefaulted : Defaulted { char d; };
struct Two : Plain, Built { short s; };
struct Fields { char a : 3; int b : 30; char : 0; short c : 9; long long : 3; };
struct __attribute__((packed)) Packed { char c; int i; short s : 12; int j : 28; };
struct alignas(32) Wide { char c; alignas(8) char d; };
#pragma pack(push, 2)
struct ByTwo { char c; double d; };
#pragma pack(pop)
union Either { char bytes[5]; int i; };
struct Anonymous { char c; union { double d; struct { int x, y; }; }; };
struct Flexible { short count; int rest[]; };
struct Refers { char& c; char d; };
typedef struct { char c[3]; } __attribute__((aligned(8))) After;
struct HostPointers { char c; std::list<int>* lists[2]; };
struct HostContainers { std::vector<int> values; std::shared_ptr<int> owner; char c; };
enum __attribute__((packed)) Tiny { tiny = 200 };

__global__ void claims() {
    LAYOUT(Empty, 1, 1); LAYOUT(OnEmpty, 4, 4); LAYOUT(Clash, 8, 4);
    LAYOUT(OnPlain, 12, 4); LAYOUT(OnBuilt, 8, 4); LAYOUT(OnHidden, 8, 4); LAYOUT(OnDefaulted, 8, 4); LAYOUT(Two, 16, 4);
    LAYOUT(Fields, 12, 4); LAYOUT(Packed, 10, 1); LAYOUT(Wide, 32, 32); LAYOUT(ByTwo, 10, 2); LAYOUT(Either, 8, 4);
    LAYOUT(Anonymous, 16, 8); LAYOUT(Flexible, 4, 4); LAYOUT(Refers, 16, 8); LAYOUT(After, 8, 8); LAYOUT(HostPointers, 24, 8); LAYOUT(HostContainers, 48, 8); LAYOUT(Tiny, 1, 1);
    static_assert(offsetof(Wide, d) == 8 && offsetof(Anonymous, y) == 12 && offsetof(Either, bytes[3]) == 3, "");
}
