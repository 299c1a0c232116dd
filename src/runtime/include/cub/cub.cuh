// The names of CUB's block and warp algorithms, for the declarations that remain on the host.
#ifndef CU2CL_CUB_CUH
#define CU2CL_CUB_CUH
#pragma GCC system_header

#include <limits>
#include <type_traits>

#include "../cuda_runtime.h"

namespace cub {

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

struct Sum {};
struct Min {};
struct Max {};
struct ArgMin {};
struct ArgMax {};

template <class Key, class Value>
struct KeyValuePair {
    Key key;
    Value value;
    KeyValuePair() {}
    KeyValuePair(const Key& key, const Value& value) : key(key), value(value) {}
};

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
struct BlockReduce {
    struct TempStorage {};
};
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
struct BlockScan {
    struct TempStorage {};
};
template <class T, int Lanes = 32>
struct WarpReduce {
    struct TempStorage {};
};
template <class T, int Lanes = 32>
struct WarpScan {
    struct TempStorage {};
};

}  // namespace cub

#endif
