// Every kernel of a file here runs as 2 blocks of 8 threads, with 256 bytes of dynamic shared
// memory and the argument 1. Each `EXPECT` must be reached, and must hold each time.
#pragma once

enum Outcome { HELD = 1, FAILED = 2 };

__device__ unsigned outcomes[512];

#define EXPECT(...) atomicOr(&outcomes[__LINE__], (__VA_ARGS__) ? HELD : FAILED)
