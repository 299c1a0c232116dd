// Keeps small blocks of device memory for reuse. NVIDIA's OpenCL takes a millisecond to allocate
// one, where CUDA takes microseconds, and programs allocate inside their loops.
#pragma once

#include "devices.h"

namespace cu2cl {

// At least this many bytes of coarse-grained shared virtual memory, or null.
void* take_block(Device& device, size_t bytes);
// `bytes` is what the block was taken for. No command may still be using it.
void give_back_block(Device& device, void* block, size_t bytes);
void free_spare_blocks(Device& device);

}  // namespace cu2cl
