// The spellings from before CUDA 9, in which the lanes that are there take part.

#if __CU2CL_NVIDIA__
#define LANES_PRESENT __activemask()
#else
// The portable helpers leave out inactive lanes by themselves. A literal in its place would ask
// for the whole warp, even across the sides of a branch.
[[cu2cl::opencl("UINT_MAX"), cu2cl::pure, cu2cl::lanes_present]] unsigned __lanes_present();
#define LANES_PRESENT __lanes_present()
#endif

#define SHUFFLE_WITHOUT_MASK(name, Lane) \
    template <class T> auto name(T value, Lane lane, int width = 32) { \
        return name##_sync(LANES_PRESENT, value, lane, width); \
    }

SHUFFLE_WITHOUT_MASK(__shfl, int)
SHUFFLE_WITHOUT_MASK(__shfl_up, unsigned)
SHUFFLE_WITHOUT_MASK(__shfl_down, unsigned)
SHUFFLE_WITHOUT_MASK(__shfl_xor, int)

inline unsigned __ballot(int predicate) { return __ballot_sync(LANES_PRESENT, predicate); }
inline int __any(int predicate) { return __any_sync(LANES_PRESENT, predicate); }
inline int __all(int predicate) { return __all_sync(LANES_PRESENT, predicate); }
