#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <type_traits>
namespace cg = cooperative_groups;
using Tile = cg::thread_block_tile<32>;
struct Holder { int count; Tile tiles[2]; };
struct Derived : cg::grid_group {};

__global__ void size(int* out) { *out = sizeof(cg::thread_block); } // unsupported
__global__ void value(int* out) { *out = sizeof cg::coalesced_threads(); } // unsupported
__global__ void alignment(int* out) { *out = alignof(cg::thread_group); } // unsupported
__global__ void member(int* out) { *out = sizeof(Holder); } // unsupported
__global__ void base(int* out) { *out = std::is_empty_v<Derived>; } // unsupported
__global__ void copy(int* out) { *out = std::is_trivially_copyable_v<Tile>; } // unsupported
__global__ void assignment(int* out) { *out = std::is_assignable_v<Tile&, Tile>; } // unsupported
__global__ void reduction(int* out) { *out = sizeof(cub::BlockReduce<int, 64>); } // unsupported
__global__ void memory(int* out) { *out = sizeof(cg::block_tile_memory<64>); } // unsupported

__global__ void pointer(int* out) { *out = sizeof(Tile*) + std::is_class_v<Tile>; }
__global__ void storage(int* out) { *out = sizeof(cub::BlockReduce<int, 64>::TempStorage); }
