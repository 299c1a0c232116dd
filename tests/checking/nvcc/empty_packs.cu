// A pattern that is expanded no times need not be valid. nvcc accepts these claims.
#include "../valid/same.h"

struct Bare {};
template <class...> struct List {};

template <class T, class... A> constexpr __device__ int sum(T object, A... a) {
    return (7 + ... + (object.missing + a)) + ((T::missing * a) + ... + 1);
}
template <class T, class... A> using Applied = List<typename T::template apply<A>...>;
template <class T, class... A> __device__ auto all(int, A... a) -> Tag<(true && ... && (T::missing == sizeof a))>;
template <class T, class... A> __device__ Tag<2> all(long, A...);

__global__ void claims() {
    static_assert(sum(Bare{}) == 8 && std::is_same_v<Applied<Bare>, List<>>);
    PICKS(all<Bare>(0), 1);
    PICKS(all<Bare>(0, 'a'), 2);
}
