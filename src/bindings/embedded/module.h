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

static inline cl_mem cu2cl_new_buffer(const cu2cl_variable* variable, cl_context context,
                                      cl_int* error) {
    void* bytes = malloc(variable->size);
    cl_mem buffer = NULL;
    *error = CL_OUT_OF_HOST_MEMORY;
    if (bytes)
        buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, variable->size,
                                cu2cl_initialise(bytes, variable), error);
    free(bytes);
    return buffer;
}

static inline cl_int cu2cl_create(cu2cl_state state, cl_context context, cl_device_id device,
                                  const char* source) {
    cl_int error = cu2cl_build(state, context, device, source);
    for (size_t index = 0; index < state.plan->variable_count && error == CL_SUCCESS; index++)
        *cu2cl_buffer(state, index) = cu2cl_new_buffer(&state.plan->variables[index], context, &error);
    return error;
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
