#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#endif

#ifdef _MSC_VER
#define CU2CL_ALIGNED(bytes) __declspec(align(bytes))
#else
#define CU2CL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#endif

// What CUDA writes as <<<grid, block, shared_bytes>>>. A y or z that is left at 0 counts as 1.
typedef struct {
    unsigned grid[3];
    unsigned block[3];
    size_t shared_bytes;
} cu2cl_launch;

typedef struct {
    size_t size;
    const void* value;
} cu2cl_argument;

// The manifest's plan. Each list is a count and a pointer.

typedef struct {
    int is_of_platform;
    cl_uint query;
    // The answer has all these bits, or else has or lacks this text.
    cl_bitfield bits;
    const char* text;
    int is_wanted;
} cu2cl_condition;

// A variable of the environment; or an option or a requirement's refusal, which have no value.
typedef struct {
    const char *name, *value;
    size_t condition_count;
    const cu2cl_condition* conditions;
} cu2cl_need;

enum { CU2CL_LITERAL, CU2CL_NUMBER, CU2CL_TEXT };
typedef struct {
    int kind;
    const char* literal;
    size_t offset, size;
} cu2cl_message_part;

// The launch has failed if the word at `offset` is `value`.
typedef struct {
    size_t offset;
    cl_uint value;
    size_t part_count;
    const cu2cl_message_part* parts;
} cu2cl_step;

typedef struct {
    // Where its `cl_mem` is in the module.
    size_t member;
    size_t size, initial_size;
    const char* initial;
    int is_new_each_launch;
    size_t step_count;
    const cu2cl_step* steps;
} cu2cl_variable;

enum { CU2CL_VALUE, CU2CL_POINTER, CU2CL_SHARED, CU2CL_STATE, CU2CL_VARIABLE };
typedef struct {
    int kind;
    size_t variable;
    int needs_own_buffer;
} cu2cl_slot;

typedef struct {
    cl_ulong block_bytes, thread_bytes;
    int may_park, needs_all_blocks;
} cu2cl_resumable;

enum { CU2CL_ANY_SHAPE, CU2CL_ONE_ROW_OR_WHOLE_WARPS, CU2CL_WHOLE_WARPS };
typedef struct {
    const char* name;
    size_t max_block, local_bytes;
    int block_shape, needs_resident_grid;
    // A list of one, or of none.
    size_t is_resumable;
    const cu2cl_resumable* resumable;
    size_t slot_count;
    const cu2cl_slot* slots;
    size_t requirement_count;
    const cu2cl_need* requirements;
    size_t environment_count;
    const cu2cl_need* environment;
} cu2cl_kernel;

typedef struct {
    size_t option_count;
    const cu2cl_need* options;
    size_t kernel_count;
    const cu2cl_kernel* kernels;
    size_t variable_count;
    const cu2cl_variable* variables;
} cu2cl_plan;
