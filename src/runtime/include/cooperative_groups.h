// The names of cooperative groups, for the signatures and members that remain on the host.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#pragma GCC system_header

#include "cuda_runtime.h"

namespace cooperative_groups {

class thread_group {};
class thread_block : public thread_group {};
class grid_group : public thread_group {};
class coalesced_group : public thread_group {};
template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_group {};
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

template <class T>
struct plus {};
template <class T>
struct less {};
template <class T>
struct greater {};
template <class T>
struct bit_and {};
template <class T>
struct bit_or {};
template <class T>
struct bit_xor {};

thread_block this_thread_block();
grid_group this_grid();
coalesced_group coalesced_threads();
template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent&);

}  // namespace cooperative_groups

#endif
