#ifndef CU2CL_LAUNCH_H
#define CU2CL_LAUNCH_H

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

// An option, which has no value, or a variable of the environment.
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
    size_t step_count;
    const cu2cl_step* steps;
} cu2cl_variable;

enum { CU2CL_GIVEN, CU2CL_SHARED, CU2CL_VARIABLE };
typedef struct {
    int kind;
    size_t variable;
} cu2cl_slot;

typedef struct {
    const char* name;
    size_t max_block, local_bytes;
    size_t slot_count;
    const cu2cl_slot* slots;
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

// Any file's module.
typedef struct {
    const cu2cl_plan* plan;
    char* members;
    cl_program* program;
    cl_kernel* kernels;
    cl_command_queue* kept_queue;
} cu2cl_state;

static inline cl_mem* cu2cl_buffer(cu2cl_state state, size_t variable) {
    return (cl_mem*)(void*)(state.members + state.plan->variables[variable].member);
}

static inline int cu2cl_holds(const cu2cl_condition* condition, cl_device_id device) {
    char text[1024] = "";
    cl_platform_id platform = NULL;
    cl_bitfield bits = 0;
    if (!condition->text) {
        clGetDeviceInfo(device, condition->query, sizeof bits, &bits, NULL);
        return (bits & condition->bits) == condition->bits;
    }
    if (condition->is_of_platform) {
        clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
        clGetPlatformInfo(platform, condition->query, sizeof text - 1, text, NULL);
    } else {
        clGetDeviceInfo(device, condition->query, sizeof text - 1, text, NULL);
    }
    return (strstr(text, condition->text) != NULL) == condition->is_wanted;
}

static inline int cu2cl_applies(const cu2cl_need* need, cl_device_id device) {
    for (size_t index = 0; index < need->condition_count; index++)
        if (!cu2cl_holds(&need->conditions[index], device)) return 0;
    return 1;
}

// On a build error, the program is left for clGetProgramBuildInfo.
static inline cl_int cu2cl_build(cu2cl_state state, cl_context context, cl_device_id device,
                                 const char* source) {
    const cu2cl_plan* plan = state.plan;
    size_t room = 1;
    cl_int error;
    for (size_t index = 0; index < plan->option_count; index++)
        room += strlen(plan->options[index].name) + 1;
    char* options = (char*)calloc(room, 1);
    if (!options) return CL_OUT_OF_HOST_MEMORY;
    for (size_t index = 0; index < plan->option_count; index++)
        if (cu2cl_applies(&plan->options[index], device))
            strcat(strcat(options, plan->options[index].name), " ");
    *state.program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    if (error == CL_SUCCESS) error = clBuildProgram(*state.program, 1, &device, options, NULL, NULL);
    free(options);
    return error;
}

static inline void* cu2cl_initialise(void* bytes, const cu2cl_variable* variable) {
    return memcpy(memset(bytes, 0, variable->size), variable->initial, variable->initial_size);
}

// Launches share each variable's one buffer, as its lifetime allows.
static inline cl_int cu2cl_create(cu2cl_state state, cl_context context, cl_device_id device,
                                  const char* source) {
    cl_int error = cu2cl_build(state, context, device, source);
    for (size_t index = 0; index < state.plan->variable_count && error == CL_SUCCESS; index++) {
        const cu2cl_variable* variable = &state.plan->variables[index];
        void* bytes = malloc(variable->size);
        if (!bytes) return CL_OUT_OF_HOST_MEMORY;
        *cu2cl_buffer(state, index) =
            clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, variable->size,
                           cu2cl_initialise(bytes, variable), &error);
        free(bytes);
    }
    return error;
}

// A kernel is made at its first launch, since a device may lack what another kernel needs.
static inline cl_int cu2cl_make_kernel(cu2cl_state state, size_t number, cl_device_id device) {
    const cu2cl_kernel* kernel = &state.plan->kernels[number];
    cl_int error;
    for (size_t index = 0; index < kernel->environment_count; index++) {
        const cu2cl_need* need = &kernel->environment[index];
        const char* value = getenv(need->name);
        if ((value && strcmp(value, need->value) == 0) || !cu2cl_applies(need, device)) continue;
        fprintf(stderr, "cu2cl: cannot launch `%s`: this driver needs %s=%s in the environment\n",
                kernel->name, need->name, need->value);
        return CL_INVALID_OPERATION;
    }
    state.kernels[number] = clCreateKernel(*state.program, kernel->name, &error);
    return error;
}

// Keeps a queue whose launch has steps, so that they can be taken when the module goes.
static inline void cu2cl_keep_queue(cu2cl_state state, cl_command_queue queue) {
    if (*state.kept_queue == queue) return;
    if (*state.kept_queue) clReleaseCommandQueue(*state.kept_queue);
    clRetainCommandQueue(*state.kept_queue = queue);
}

static inline cl_int cu2cl_enqueue(cu2cl_state state, size_t number, cl_command_queue queue,
                                   const cu2cl_launch* launch, const cu2cl_argument* given) {
    const cu2cl_kernel* kernel = &state.plan->kernels[number];
    cl_device_id device = NULL;
    cl_ulong room = 0;
    cl_int error = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    size_t global[3], local[3], threads = 1;
    if (error != CL_SUCCESS) return error;
    if (launch->grid[0] == 0) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (launch->block[0] == 0) return CL_INVALID_WORK_GROUP_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = launch->block[axis] ? launch->block[axis] : 1;
        global[axis] = local[axis] * (launch->grid[axis] ? launch->grid[axis] : 1);
        threads *= local[axis];
        if (threads > kernel->max_block) return CL_INVALID_WORK_GROUP_SIZE;
    }
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL);
    if (launch->shared_bytes > room || kernel->local_bytes > room - launch->shared_bytes)
        return CL_OUT_OF_RESOURCES;
    if (!state.kernels[number]) error = cu2cl_make_kernel(state, number, device);
    for (cl_uint index = 0; index < kernel->slot_count && error == CL_SUCCESS; index++) {
        const cu2cl_slot* slot = &kernel->slots[index];
        cu2cl_argument argument = {0, NULL};
        if (slot->kind == CU2CL_GIVEN) argument = *given++;
        // OpenCL takes no `__local` argument of zero bytes.
        if (slot->kind == CU2CL_SHARED) argument.size = launch->shared_bytes ? launch->shared_bytes : 1;
        if (slot->kind == CU2CL_VARIABLE) {
            argument.size = sizeof(cl_mem);
            argument.value = cu2cl_buffer(state, slot->variable);
            if (state.plan->variables[slot->variable].step_count) cu2cl_keep_queue(state, queue);
        }
        error = clSetKernelArg(state.kernels[number], index, argument.size, argument.value);
    }
    if (error != CL_SUCCESS) return error;
    return clEnqueueNDRangeKernel(queue, state.kernels[number], 3, NULL, global, local, 0, NULL, NULL);
}

static inline cl_uint cu2cl_word(const char* bytes) {
    cl_uint word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void cu2cl_print_failure(const cu2cl_step* step, const char* bytes) {
    fputs("cu2cl: ", stderr);
    for (size_t index = 0; index < step->part_count; index++) {
        const cu2cl_message_part* part = &step->parts[index];
        if (part->kind == CU2CL_LITERAL) fputs(part->literal, stderr);
        if (part->kind == CU2CL_NUMBER) fprintf(stderr, "%u", cu2cl_word(bytes + part->offset));
        if (part->kind == CU2CL_TEXT) fprintf(stderr, "%.*s", (int)part->size, bytes + part->offset);
    }
    fputc('\n', stderr);
}

// After a failure the buffer starts again.
static inline cl_int cu2cl_take_steps(const cu2cl_variable* variable, cl_mem buffer,
                                      cl_command_queue queue) {
    char* bytes = (char*)malloc(variable->size);
    if (!bytes) return CL_OUT_OF_HOST_MEMORY;
    cl_int error = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, variable->size, bytes, 0, NULL, NULL);
    for (size_t index = 0; index < variable->step_count && error == CL_SUCCESS; index++) {
        const cu2cl_step* step = &variable->steps[index];
        if (cu2cl_word(bytes + step->offset) != step->value) continue;
        cu2cl_print_failure(step, bytes);
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, variable->size,
                             cu2cl_initialise(bytes, variable), 0, NULL, NULL);
        error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    free(bytes);
    return error;
}

static inline cl_int cu2cl_synchronize(cu2cl_state state, cl_command_queue queue) {
    cl_int error = clFinish(queue);
    for (size_t index = 0; index < state.plan->variable_count && error == CL_SUCCESS; index++) {
        const cu2cl_variable* variable = &state.plan->variables[index];
        const cl_mem buffer = *cu2cl_buffer(state, index);
        if (variable->step_count && buffer) error = cu2cl_take_steps(variable, buffer, queue);
    }
    return error;
}

static inline void cu2cl_release(cu2cl_state state) {
    if (*state.kept_queue) {
        cu2cl_synchronize(state, *state.kept_queue);
        clReleaseCommandQueue(*state.kept_queue);
    }
    for (size_t index = 0; index < state.plan->kernel_count; index++)
        if (state.kernels[index]) clReleaseKernel(state.kernels[index]);
    for (size_t index = 0; index < state.plan->variable_count; index++)
        if (*cu2cl_buffer(state, index)) clReleaseMemObject(*cu2cl_buffer(state, index));
    if (*state.program) clReleaseProgram(*state.program);
}

#endif
