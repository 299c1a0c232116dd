// libcu++'s asynchronous copies. One that a barrier stands for is complete when it returns.
#pragma cu2cl needs cuda_copies

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
    static constexpr size_t align = Alignment;
    size_t value;

    explicit constexpr aligned_size_t(size_t value) : value(value) {}
    constexpr operator size_t() const { return value; }
};

enum class async_contract_fulfillment { none, async };

}  // namespace cuda

namespace cu2cl {

// The group of a copy that names none.
struct LoneThread {
    static unsigned thread_rank() { return 0; }
    static unsigned size() { return 1; }
};

// What the type of a size promises.
template <class Size> struct SizeAlignment { static constexpr size_t value = 1; };
template <size_t N> struct SizeAlignment<cuda::aligned_size_t<N>> { static constexpr size_t value = N; };

// The widest word in which a copy may go.
template <size_t Bytes> struct WordOfSize { using type = uint4; };
template <> struct WordOfSize<8> { using type = uint2; };
template <> struct WordOfSize<4> { using type = unsigned; };
template <> struct WordOfSize<2> { using type = unsigned short; };
template <> struct WordOfSize<1> { using type = unsigned char; };

template <class T, class Size>
using WordFor =
    typename WordOfSize<(alignof(T) > SizeAlignment<Size>::value ? alignof(T) : SizeAlignment<Size>::value)>::type;

template <class Unit, class Group>
void copy_words(const Group& group, Unit* to, const Unit* from, size_t bytes) {
    for (size_t i = group.thread_rank(); i * sizeof(Unit) < bytes; i += group.size()) to[i] = from[i];
}

}  // namespace cu2cl

#include "copy_overloads.inc"

namespace cuda {

#define BARRIER_PARAMETERS thread_scope Scope, class Completion
#define BARRIER barrier<Scope, Completion>
COPY_OVERLOADS(BARRIER_PARAMETERS, BARRIER, cu2cl::copy_words)

}  // namespace cuda
