static inline cl_int cu2cl_refuse(const cu2cl_kernel* kernel, const char* reason, cl_int error) {
    fprintf(stderr, "cu2cl: cannot launch `%s`: %s\n", kernel->name, reason);
    return error;
}

static inline cl_int cu2cl_check_shape(const cu2cl_kernel* kernel, const cu2cl_launch* launch,
                                       cu2cl_run* run) {
    cl_ulong room = 0;
    cl_uint units = 0;
    // CUDA's limits.
    if (launch->grid[0] == 0 || launch->grid[0] > CL_INT_MAX || launch->grid[1] > 65535 || launch->grid[2] > 65535)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    if (launch->block[0] == 0 || launch->block[2] > 64) return CL_INVALID_WORK_GROUP_SIZE;
    run->blocks = run->threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        run->blocks *= run->sizes[axis] = launch->grid[axis] ? launch->grid[axis] : 1;
        run->threads *= run->sizes[3 + axis] = launch->block[axis] ? launch->block[axis] : 1;
        run->local[axis] = run->sizes[3 + axis];
        run->global[axis] = run->local[axis] * run->sizes[axis];
        if (run->threads > kernel->max_block) return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (launch->block[0] % 32 && kernel->block_shape != CU2CL_ANY_SHAPE &&
        (kernel->block_shape == CU2CL_WHOLE_WARPS || run->threads != launch->block[0]))
        return cu2cl_refuse(kernel, "the block's rows are not whole warps; translate it with --resumable",
                            CL_INVALID_WORK_GROUP_SIZE);
    // Only one block on each compute unit is sure to be resident.
    if (kernel->needs_resident_grid) {
        clGetDeviceInfo(run->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
        if (run->blocks > units)
            return cu2cl_refuse(kernel, "its blocks wait for each other, and are more than the device's "
                                "compute units; translate it for the `portable` target", CL_OUT_OF_RESOURCES);
    }
    // A parked block's shared memory is in its state.
    const size_t shared_bytes = kernel->is_resumable && kernel->resumable->may_park ? 0 : launch->shared_bytes;
    clGetDeviceInfo(run->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof room, &room, NULL);
    if (shared_bytes > room) return CL_OUT_OF_RESOURCES;
    if (kernel->local_bytes > room - shared_bytes)
        return cu2cl_refuse(kernel, "the device has too little shared memory; if warp operations take "
                            "some, translate it with --resumable", CL_OUT_OF_RESOURCES);
    return CL_SUCCESS;
}

// A kernel is made at its first launch, since a device may lack what another kernel needs.
static inline cl_int cu2cl_make_kernel(cu2cl_state state, const cu2cl_kernel* kernel, cu2cl_run* run) {
    cl_int error;
    for (size_t index = 0; index < kernel->requirement_count; index++)
        if (!cu2cl_applies(&kernel->requirements[index], run->device))
            return cu2cl_refuse(kernel, kernel->requirements[index].name, CL_INVALID_OPERATION);
    for (size_t index = 0; index < kernel->environment_count; index++) {
        const cu2cl_need* need = &kernel->environment[index];
        const char* value = getenv(need->name);
        if ((value && strcmp(value, need->value) == 0) || !cu2cl_applies(need, run->device)) continue;
        fprintf(stderr, "cu2cl: cannot launch `%s`: this driver needs %s=%s in the environment\n",
                kernel->name, need->name, need->value);
        return CL_INVALID_OPERATION;
    }
    run->kernel = clCreateKernel(*state.program, kernel->name, &error);
    return error;
}

// Keeps a queue whose launch has steps, so that they can be taken when the module goes.
static inline void cu2cl_keep_queue(cu2cl_state state, cl_command_queue queue) {
    if (*state.kept_queue == queue) return;
    if (*state.kept_queue) clReleaseCommandQueue(*state.kept_queue);
    clRetainCommandQueue(*state.kept_queue = queue);
}

// The run holds each buffer, since its launches may come after the caller has released them.
static inline cl_int cu2cl_set_arguments(cu2cl_state state, const cu2cl_kernel* kernel, cu2cl_run* run,
                                         cl_command_queue queue, size_t shared_bytes,
                                         const cu2cl_argument* given) {
    cl_int error = CL_SUCCESS;
    run->held = (cl_mem*)calloc(2 * kernel->slot_count + 1, sizeof(cl_mem));
    if (!run->held) return CL_OUT_OF_HOST_MEMORY;
    cl_mem* const distinct = run->held + kernel->slot_count;
    size_t distinct_count = 0;
    for (cl_uint index = 0; index < kernel->slot_count && error == CL_SUCCESS; index++) {
        const cu2cl_slot* slot = &kernel->slots[index];
        cl_mem buffer = NULL;
        cu2cl_argument argument = {sizeof buffer, &buffer};
        int is_new = 0;
        if (slot->kind == CU2CL_VALUE) argument = *given++;
        if (slot->kind == CU2CL_POINTER) buffer = *(const cl_mem*)given++->value;
        if (slot->kind == CU2CL_STATE) buffer = run->state;
        if (slot->kind == CU2CL_SHARED) {
            // OpenCL takes no `__local` argument of zero bytes.
            argument.size = shared_bytes ? shared_bytes : 1;
            argument.value = NULL;
        }
        if (slot->kind == CU2CL_VARIABLE) {
            const cu2cl_variable* variable = &state.plan->variables[slot->variable];
            is_new = variable->is_new_each_launch;
            buffer = is_new ? cu2cl_new_buffer(variable, run->context, &error) : *cu2cl_buffer(state, slot->variable);
            if (variable->step_count) cu2cl_keep_queue(state, queue);
        }
        if (slot->needs_own_buffer && buffer) {
            for (size_t other = 0; other < distinct_count; other++)
                if (distinct[other] == buffer)
                    return cu2cl_refuse(kernel, "two of its pointers are one buffer; translate it with --resumable",
                                        CL_INVALID_ARG_VALUE);
            distinct[distinct_count++] = buffer;
        }
        if (error == CL_SUCCESS) error = clSetKernelArg(run->kernel, index, argument.size, argument.value);
        if (buffer && (is_new || clRetainMemObject(buffer) == CL_SUCCESS)) run->held[run->held_count++] = buffer;
    }
    return error;
}

static inline cl_int cu2cl_enqueue(cu2cl_state state, size_t number, cl_command_queue queue,
                                   const cu2cl_launch* launch, const cu2cl_argument* given) {
    const cu2cl_kernel* kernel = &state.plan->kernels[number];
    cu2cl_run* run = (cu2cl_run*)calloc(1, sizeof *run);
    if (!run) return CL_OUT_OF_HOST_MEMORY;
    // A kernel that may park its blocks keeps the object, and the next launch makes another.
    run->kernel = state.kernels[number];
    state.kernels[number] = NULL;
    cl_int error = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof run->device, &run->device, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof run->context, &run->context, NULL);
    if (error == CL_SUCCESS) error = cu2cl_check_shape(kernel, launch, run);
    if (error == CL_SUCCESS && !run->kernel) error = cu2cl_make_kernel(state, kernel, run);
    if (error == CL_SUCCESS && kernel->is_resumable)
        error = cu2cl_prepare_state(run, kernel->resumable, queue, launch->shared_bytes);
    if (error == CL_SUCCESS) error = cu2cl_set_arguments(state, kernel, run, queue, launch->shared_bytes, given);
    if (error == CL_SUCCESS && kernel->is_resumable && kernel->resumable->may_park)
        return cu2cl_start_parking(run, queue);
    if (error == CL_SUCCESS) {
        error = clEnqueueNDRangeKernel(queue, run->kernel, 3, NULL, run->global, run->local, 0, NULL, NULL);
        // Only this tells: NVIDIA's driver takes larger work-groups than it says.
        if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_INVALID_WORK_ITEM_SIZE)
            cu2cl_refuse(kernel, "the block is too large for the device's work-groups; translate it "
                         "with --resumable", error);
    }
    state.kernels[number] = run->kernel;
    run->kernel = NULL;
    cu2cl_end_run(run, error);
    return error;
}
