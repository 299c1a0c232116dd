// Barriers that also count the block's threads.
#pragma cu2cl provides __syncthreads_count __syncthreads_and __syncthreads_or
#include "marks.inc"

BLOCK_VOTE(syncthreads_count) int __syncthreads_count(int predicate);
inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
