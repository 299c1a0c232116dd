// The warp's barrier.
#pragma cu2cl provides __syncwarp
#include "marks.inc"

COLLECTIVE("warp_barrier", syncwarp, HELPER(syncwarp)) void __syncwarp(unsigned mask = 0xffffffff);
