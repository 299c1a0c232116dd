// nvcc accepts these claims about CUB's temporary storage.
#include <cub/cub.cuh>
using namespace cub;
struct Three { char bytes[3]; };
using Pair = KeyValuePair<int, double>;

template <class Class, int Size, int Alignment>
constexpr bool has_storage =
    sizeof(typename Class::TempStorage) == Size && alignof(typename Class::TempStorage) == Alignment;

__global__ void claims() {
    static_assert(has_storage<WarpReduce<char, 17>, 66, 1>);
    static_assert(has_storage<WarpReduce<short, 1>, 1, 1>);
    static_assert(has_storage<WarpReduce<int, 1>, 1, 1>);
    static_assert(has_storage<WarpReduce<double, 32>, 1, 1>);
    static_assert(has_storage<WarpReduce<float4, 17>, 576, 16>);
    static_assert(has_storage<WarpScan<char, 12>, 20, 1>);
    static_assert(has_storage<WarpScan<int, 1>, 1, 1>);
    static_assert(has_storage<WarpScan<int, 17>, 132, 4>);
    static_assert(has_storage<WarpScan<double, 3>, 40, 8>);
    static_assert(has_storage<WarpScan<Three, 12>, 60, 1>);
    static_assert(has_storage<BlockReduce<int, 250, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>, 1152, 16>);
    static_assert(has_storage<BlockReduce<float4, 64, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>, 1024, 16>);
    static_assert(has_storage<BlockReduce<Three, 20, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>, 144, 16>);
    static_assert(has_storage<BlockReduce<Three, 128, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>, 480, 16>);
    static_assert(has_storage<BlockReduce<Pair, 20, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>, 624, 16>);
    static_assert(has_storage<BlockReduce<int, 100, BLOCK_REDUCE_RAKING>, 512, 16>);
    static_assert(has_storage<BlockReduce<double, 100, BLOCK_REDUCE_RAKING>, 1008, 16>);
    static_assert(has_storage<BlockReduce<double, 250, BLOCK_REDUCE_RAKING>, 2304, 16>);
    static_assert(has_storage<BlockReduce<Pair, 100, BLOCK_REDUCE_RAKING>, 2000, 16>);
    static_assert(has_storage<BlockReduce<Pair, 128, BLOCK_REDUCE_RAKING>, 2560, 16>);
    static_assert(has_storage<BlockReduce<char, 32, BLOCK_REDUCE_WARP_REDUCTIONS>, 3, 1>);
    static_assert(has_storage<BlockReduce<short, 1024, BLOCK_REDUCE_WARP_REDUCTIONS>, 98, 2>);
    static_assert(has_storage<BlockReduce<double, 20, BLOCK_REDUCE_WARP_REDUCTIONS>, 344, 8>);
    static_assert(has_storage<BlockReduce<double, 100, BLOCK_REDUCE_WARP_REDUCTIONS>, 48, 8>);
    static_assert(has_storage<BlockReduce<Pair, 33, BLOCK_REDUCE_WARP_REDUCTIONS>, 56, 8>);
    static_assert(has_storage<BlockScan<char, 20, BLOCK_SCAN_RAKING>, 96, 16>);
    static_assert(has_storage<BlockScan<int, 100, BLOCK_SCAN_RAKING>, 704, 16>);
    static_assert(has_storage<BlockScan<double, 32, BLOCK_SCAN_RAKING>, 288, 16>);
    static_assert(has_storage<BlockScan<Pair, 20, BLOCK_SCAN_RAKING>, 912, 16>);
    static_assert(has_storage<BlockScan<Pair, 100, BLOCK_SCAN_RAKING>, 2672, 16>);
    static_assert(has_storage<BlockScan<int, 32, BLOCK_SCAN_WARP_SCANS>, 32, 16>);
    static_assert(has_storage<BlockScan<int, 128, BLOCK_SCAN_WARP_SCANS>, 32, 16>);
    static_assert(has_storage<BlockScan<double, 1, BLOCK_SCAN_WARP_SCANS>, 48, 16>);
    static_assert(has_storage<BlockScan<Pair, 33, BLOCK_SCAN_WARP_SCANS>, 1088, 16>);
    static_assert(has_storage<BlockScan<Pair, 64, BLOCK_SCAN_WARP_SCANS>, 64, 16>);
    static_assert(has_storage<BlockLoad<short, 128, 8, BLOCK_LOAD_VECTORIZE>, 1, 1>);
    static_assert(has_storage<BlockLoad<Three, 64, 3, BLOCK_LOAD_VECTORIZE>, 1, 1>);
    static_assert(has_storage<BlockLoad<short, 128, 8, BLOCK_LOAD_TRANSPOSE>, 2112, 16>);
    static_assert(has_storage<BlockLoad<Three, 128, 8, BLOCK_LOAD_TRANSPOSE>, 3168, 16>);
    static_assert(has_storage<BlockLoad<int, 64, 3, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED>, 384, 16>);
    static_assert(has_storage<BlockLoad<Pair, 128, 8, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED>, 4224, 16>);
    static_assert(has_storage<BlockStore<char, 32, 1, BLOCK_STORE_VECTORIZE>, 1, 1>);
    static_assert(has_storage<BlockStore<short, 128, 8, BLOCK_STORE_VECTORIZE>, 1, 1>);
    static_assert(has_storage<BlockStore<short, 128, 8, BLOCK_STORE_TRANSPOSE>, 2128, 16>);
    static_assert(has_storage<BlockStore<double, 64, 3, BLOCK_STORE_TRANSPOSE>, 1552, 16>);
    static_assert(has_storage<BlockStore<short, 64, 3, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>, 208, 16>);
    static_assert(has_storage<BlockStore<Three, 64, 3, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>, 304, 16>);
}
