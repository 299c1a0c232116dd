// A loop that only waits until a condition holds, for a class that has a `Scope`.
#ifndef CU2CL_WAIT_UNTIL

#ifdef __CU2CL_HOST__
#define CU2CL_WAIT_UNTIL(condition) \
    while (!(condition)) ::std::this_thread::yield();
#else
#define CU2CL_WAIT_UNTIL(condition)                                                 \
    if constexpr (Scope == cuda::thread_scope_system || Scope == cuda::thread_scope_device) { \
        while (!(condition)) {                                                      \
        }                                                                           \
    } else {                                                                        \
        for (bool is_first = true; !(condition); is_first = false) cu2cl::poll(is_first); \
    }
#endif

#endif
