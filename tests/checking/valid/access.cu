// Traits and substitutions see only what their place may name.
#include "same.h"

#define DETECTOR(name, ...)                                                                     \
    template <class T, class = void> constexpr bool name = false;                               \
    template <class T> constexpr bool name<T, std::void_t<decltype(__VA_ARGS__)>> = true;
DETECTOR(has_data, std::declval<T&>().data)
DETECTOR(has_run, std::declval<T&>().run(1))
DETECTOR(has_make, T::make())
DETECTOR(has_type, (typename T::type*)nullptr)

struct Open { int data; using type = int; __device__ int run(int); __device__ static int make(); };
class Closed { int data; using type = int; __device__ int run(int); __device__ static int make(); };
struct Hidden : private Open {};
struct Guarded : protected Open {};
class Reopened : Open { public: using Open::run, Open::make; };
struct Mixed { __device__ int run(char*); private: __device__ int run(int); };
struct Rival { int data; };
struct Both : Open, Rival {};

template <class T> constexpr int seen = has_data<T> + 2 * has_run<T> + 4 * has_make<T> + 8 * has_type<T>;

class Secret {
    int data;
    friend struct Confidant;
    template <class T> friend __device__ auto peek(T& object, int) -> decltype(object.data, Tag<1>());
protected:
    int shared;
};
template <class T> __device__ auto peek(T& object, int) -> decltype(object.data, Tag<1>());
template <class T> __device__ Tag<2> peek(T&, long);
template <class T> __device__ auto peek(T& object, char) -> decltype(object.data, Tag<3>());

#define PROBE(member)                                                                           \
    template <class T> __device__ static Tag<1> probe(decltype(std::declval<T&>().member)*);    \
    template <class T> __device__ static Tag<2> probe(...);
struct Confidant { PROBE(data) };
struct Stranger { PROBE(data) };
struct Heir : Secret { PROBE(shared) };

namespace other {
struct Confidant { PROBE(data) };
template <class> struct Family { PROBE(data) };
template <class T> __device__ auto peek(T& object, int) -> decltype(object.data, Tag<1>());
template <class T> __device__ Tag<2> peek(T&, ...);
}
template <class> struct Family { PROBE(data) };
struct Outer { struct Confidant { PROBE(data) }; };
class Qualified { int data; friend struct other::Confidant; template <class> friend struct Family; };
namespace other { class Near { int data; friend struct Stranger; friend struct Confidant; }; }
template <class> class Own { int data; template <class> friend class Own; public: PROBE(data) };

class Single { Single() = default; };
struct Abstract { protected: __device__ Abstract(); ~Abstract() = default; };
struct Concrete : Abstract {};
class Immortal { __device__ ~Immortal(); };
class Quiet { __device__ operator int(); };

__global__ void claims() {
    static_assert(seen<Open> == 15 && seen<Closed> == 0 && seen<Hidden> == 0 && seen<Guarded> == 0);
    static_assert(seen<Reopened> == 6 && seen<Mixed> == 0 && seen<Both> == 14);

    PICKS(Confidant::probe<Secret>(nullptr), 1);
    PICKS(Stranger::probe<Secret>(nullptr), 2);
    PICKS(other::Confidant::probe<Secret>(nullptr), 2);
    PICKS(Outer::Confidant::probe<Secret>(nullptr), 2);
    PICKS(other::Confidant::probe<Qualified>(nullptr), 1);
    PICKS(Confidant::probe<Qualified>(nullptr), 2);
    PICKS(Family<int>::probe<Qualified>(nullptr), 1);
    PICKS(other::Family<int>::probe<Qualified>(nullptr), 2);
    PICKS(other::Confidant::probe<other::Near>(nullptr), 1);
    PICKS(Stranger::probe<other::Near>(nullptr), 2);
    PICKS(Own<int>::probe<Own<char>>(nullptr), 1);
    PICKS((other::peek)(std::declval<Secret&>(), 0), 2);
    PICKS(Heir::probe<Heir>(nullptr), 1);
    PICKS(Heir::probe<Secret>(nullptr), 2);
    PICKS(peek(std::declval<Secret&>(), 0), 1);
    PICKS(peek(std::declval<Closed&>(), 0), 2);
    PICKS(peek(std::declval<Secret&>(), 'a'), 1);

    static_assert(std::is_base_of_v<Open, Hidden> && !std::is_convertible_v<Hidden*, Open*>);
    static_assert(!std::is_convertible_v<Guarded&, Open&> && !std::is_aggregate_v<Hidden>);
    static_assert(!std::is_default_constructible_v<Single> && std::is_trivial_v<Single>);
    static_assert(!std::is_default_constructible_v<Abstract> && std::is_default_constructible_v<Concrete>);
    static_assert(!std::is_default_constructible_v<Immortal> && !std::is_convertible_v<Quiet, int>);
}
