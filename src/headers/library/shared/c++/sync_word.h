// A word on which threads of one scope synchronise. What a thread wrote before it changes the word
// is visible to one that has seen the change.
#pragma cu2cl needs cuda_atomic

namespace cu2cl {

template <class T, cuda::thread_scope Scope> struct SyncWord {
    T word;

    static void fence() {
#ifdef __CU2CL_HOST__
        std::atomic_thread_fence(std::memory_order_seq_cst);
#else
        if constexpr (Scope == cuda::thread_scope_system) __threadfence_system();
        else if constexpr (Scope == cuda::thread_scope_device) __threadfence();
        else __threadfence_block();
#endif
    }

    cuda::atomic_ref<T, Scope> atomic() const { return cuda::atomic_ref<T, Scope>(const_cast<T&>(word)); }

    // A caller that acts on the value must `fence` first.
    T peek() const {
#if !defined(__CU2CL_HOST__) && __CU2CL_NVIDIA__
        return *(const volatile T*)&word;
#else
        return atomic().load(cuda::memory_order_relaxed);
#endif
    }

    T add(T change) {
        fence();
        T old = atomic().fetch_add(change, cuda::memory_order_relaxed);
        fence();
        return old;
    }

    // Subtracts one, unless it is zero.
    bool take() {
        T count = peek();
        while (count != 0 && !atomic().compare_exchange_weak(count, count - 1, cuda::memory_order_relaxed)) {
        }
        fence();
        return count != 0;
    }
};

}  // namespace cu2cl
