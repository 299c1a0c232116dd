// A turn of a loop that waits for another thread of the block, and does nothing else.

namespace cu2cl {

#if __CU2CL_NVIDIA__
inline void poll(bool) {}
#else
[[cu2cl::collective("poll")]] void poll(bool is_first);
#endif

}  // namespace cu2cl
