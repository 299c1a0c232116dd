// nvcc accepts these claims; g++ and clang each deny some.
#include <tuple>
#include <type_traits>

struct Empty {};
struct Heir : Empty {};
struct Holder { Empty empty; };
struct Gap { int : 0; };
struct Data { int value; };

struct Array : Empty { Empty first[2]; };
struct Nested : Empty { Holder first; };
struct Indirect : Heir { Empty first; };
struct Padded : Empty { int : 0; Empty second; };
struct AfterGap : Gap { int value; };
struct BeforeGap : Data { int : 0; };
class Guarded { int hidden; protected: int shared; };
class Hidden { int one; private: int other; };

template <class... T> constexpr int count = (std::is_standard_layout_v<T> + ...);

__global__ void claims() {
    static_assert(count<Nested, Indirect, Padded, Hidden> == 4);
    static_assert(count<Array, AfterGap, BeforeGap, Guarded> == 0);
    static_assert(count<std::tuple<int, Empty>, std::tuple<Empty, int>, std::tuple<Empty, Heir>> == 0);
}
