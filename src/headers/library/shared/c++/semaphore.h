// libcu++'s latches and semaphores, with its sizes.
#pragma cu2cl needs cuda_semaphore
#include "waiting.inc"

namespace cuda {

template <thread_scope Scope> class latch {
    cu2cl::SyncWord<long long, Scope> pending;

public:
    constexpr latch(long expected) : pending{expected} {}
    latch(const latch&) = delete;
    latch& operator=(const latch&) = delete;

    static constexpr long max() noexcept { return 0x7fffffffffffffff; }

    void count_down(long update = 1) { pending.add(-update); }

    bool try_wait() const noexcept {
        bool is_open = pending.peek() == 0;
        pending.fence();
        return is_open;
    }

    void wait() const {
        CU2CL_WAIT_UNTIL(pending.peek() == 0)
        pending.fence();
    }

    void arrive_and_wait(long update = 1) {
        count_down(update);
        wait();
    }
};

template <thread_scope Scope, long LeastMax = 0x7fffffff> class counting_semaphore {
    using Count = typename ::std::conditional<LeastMax == 1, int, long long>::type;
    cu2cl::SyncWord<Count, Scope> available;

public:
    constexpr counting_semaphore(long count = 0) : available{Count(count)} {}
    counting_semaphore(const counting_semaphore&) = delete;
    counting_semaphore& operator=(const counting_semaphore&) = delete;

    static constexpr long max() noexcept { return LeastMax == 1 ? 1 : 0x7fffffffffffffff; }

    void release(long update = 1) { available.add(update); }
    bool try_acquire() noexcept { return available.take(); }
    void acquire() { CU2CL_WAIT_UNTIL(available.take()) }
};

template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std {
using latch = cuda::latch<thread_scope_system>;
template <long LeastMax = 0x7fffffff>
using counting_semaphore = cuda::counting_semaphore<thread_scope_system, LeastMax>;
using binary_semaphore = counting_semaphore<1>;
}

}  // namespace cuda
