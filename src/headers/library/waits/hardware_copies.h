// A thread's copies from global to shared memory, in batches that it waits for itself. Only NVIDIA's
// hardware does them in the background, from sm_80 on; elsewhere each is complete when it returns.

namespace cu2cl {

#if __CU2CL_NVIDIA__ && __CUDA_ARCH__ >= 800

// Copies the first `bytes` of a word of 4, 8 or 16, and zeroes the rest.
template <int Size> void start_copy(void* to, const void* from, unsigned bytes) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
                 : : "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from), "n"(Size), "r"(bytes) : "memory");
}

template <class Unit> void start_copy(Unit* to, const Unit* from) {
    if constexpr (sizeof(Unit) >= 4) {
        if (__isShared(to) && __isGlobal(from)) return start_copy<sizeof(Unit)>(to, from, sizeof(Unit));
    }
    *to = *from;
}

inline void commit_copies() { asm volatile("cp.async.commit_group;" : : : "memory"); }
inline void finish_copies() { asm volatile("cp.async.wait_all;" : : : "memory"); }

// Until no more than the last `left` batches are under way.
template <unsigned Most = 7> void await_copies(size_t left) {
    if constexpr (Most > 0) {
        if (left < Most) return await_copies<Most - 1>(left);
    }
    asm volatile("cp.async.wait_group %0;" : : "n"(Most) : "memory");
}

#else

template <int Size> void start_copy(void* to, const void* from, unsigned bytes) {
    if (bytes == Size) {
        for (int i = 0; i < Size / 4; i++) ((unsigned*)to)[i] = ((const unsigned*)from)[i];
    } else {
        for (unsigned i = 0; i < Size; i++) ((char*)to)[i] = i < bytes ? ((const char*)from)[i] : 0;
    }
}

template <class Unit> void start_copy(Unit* to, const Unit* from) { *to = *from; }
inline void commit_copies() {}
inline void finish_copies() {}
inline void await_copies(size_t) {}

#endif

}  // namespace cu2cl
