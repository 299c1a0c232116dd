// libcu++'s barriers, at which a thread may arrive now and wait later. They have its sizes.
#pragma cu2cl needs cuda_barrier
#include "waiting.inc"

namespace cu2cl {

struct NoCompletion {
    void operator()() const {}
};

// A count of arrivals that starts again whenever it has run out.
template <cuda::thread_scope Scope> struct alignas(8) Phases {
    // Twice the arrivals that this phase still needs, plus its parity.
    SyncWord<unsigned, Scope> state;
    SyncWord<unsigned, Scope> expected;

    static constexpr Phases of(unsigned count) { return {{2 * count}, {count}}; }

    // Gives the state before.
    template <class Completion> unsigned arrive(unsigned count, Completion&& complete) {
        unsigned before = state.add(-2 * count);
        if (before / 2 == count) {
            complete();
            state.add(2 * expected.peek() + 1 - 2 * (before % 2));
        }
        return before;
    }

    unsigned arrive() { return arrive(1, NoCompletion()); }

    bool has_passed(bool parity) const {
        bool has_passed = state.peek() % 2 != parity;
        state.fence();
        return has_passed;
    }

    void wait(bool parity) const {
        CU2CL_WAIT_UNTIL(state.peek() % 2 != parity)
        state.fence();
    }
};

template <cuda::thread_scope Scope, class Completion> struct BarrierData {
    using Token = bool;

    Phases<Scope> phases;
    long long padding;
    Completion completion;
    int tail_padding;

    static constexpr BarrierData of(unsigned count, Completion completion) {
        return {Phases<Scope>::of(count), 0, completion, 0};
    }
    unsigned arrive(unsigned count) { return phases.arrive(count, completion); }
};

template <cuda::thread_scope Scope> struct BarrierData<Scope, NoCompletion> {
    using Token = unsigned long;

    Phases<Scope> phases;

    static constexpr BarrierData of(unsigned count, NoCompletion) { return {Phases<Scope>::of(count)}; }
    unsigned arrive(unsigned count) { return phases.arrive(count, NoCompletion()); }
};

}  // namespace cu2cl

namespace cuda {

template <thread_scope Scope, class Completion = cu2cl::NoCompletion> class barrier {
    using Data = cu2cl::BarrierData<Scope, Completion>;
    Data data;

public:
    using arrival_token = typename Data::Token;

    barrier() = default;
    constexpr barrier(long expected, Completion completion = Completion())
        : data(Data::of(expected, completion)) {}
    barrier(const barrier&) = delete;
    barrier& operator=(const barrier&) = delete;

    friend void init(barrier* place, long expected) { new (place) barrier(expected); }
    friend void init(barrier* place, long expected, Completion completion) {
        new (place) barrier(expected, completion);
    }

    static constexpr long max() noexcept {
        return sizeof(Data) > 8 ? 0x7fffffffffffffff : Scope >= thread_scope_block ? 0xfffff : 0x7fffffff;
    }

    arrival_token arrive(long update = 1) { return data.arrive(update) % 2; }
    void wait(arrival_token&& token) const { data.phases.wait(token); }
    void wait_parity(bool parity) const { data.phases.wait(parity); }
    void arrive_and_wait() { wait(arrive()); }

    void arrive_and_drop() {
        data.phases.expected.add(-1);
        data.arrive(1);
    }
};

namespace std {
template <class Completion = cu2cl::NoCompletion>
struct barrier : cuda::barrier<thread_scope_system, Completion> {
    constexpr barrier(long expected, Completion completion = Completion())
        : cuda::barrier<thread_scope_system, Completion>(expected, completion) {}
};
}

}  // namespace cuda
