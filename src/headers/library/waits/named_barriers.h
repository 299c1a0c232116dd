// The block's barriers by their numbers. A count of zero threads stands for the whole block.
#include "../warps/marks.inc"

namespace cu2cl {

#if __CU2CL_NVIDIA__
COLLECTIVE("named_barrier", named_barrier, HELPER(named_barrier))
#else
[[cu2cl::collective("named_barrier")]]
#endif
void named_barrier(unsigned id, unsigned threads);

}  // namespace cu2cl

inline void __barrier_sync(unsigned id) { cu2cl::named_barrier(id, 0); }
inline void __barrier_sync_count(unsigned id, unsigned threads) { cu2cl::named_barrier(id, threads); }
