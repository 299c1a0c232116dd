// One launch, with what it holds. A kernel that may park its blocks is launched again and again
// from the driver's callbacks, on a queue of its own, while the caller's queue waits for `end`.
typedef struct {
    cl_context context;
    cl_device_id device;
    cl_kernel kernel;
    // A grid and a block, and the NDRange that runs them.
    cl_uint sizes[6];
    cl_ulong blocks, threads;
    size_t global[3], local[3];
    cl_mem state;
    size_t held_count;
    cl_mem* held;
    cl_command_queue queue;
    cl_event end;
    cl_uint batch, is_done;
} cu2cl_run;

static inline void cu2cl_end_run(cu2cl_run* run, cl_int status) {
    const cl_event end = run->end;
    while (run->held_count) clReleaseMemObject(run->held[--run->held_count]);
    if (run->state) clReleaseMemObject(run->state);
    if (run->kernel) clReleaseKernel(run->kernel);
    if (run->queue) clReleaseCommandQueue(run->queue);
    free(run->held);
    free(run);
    if (!end) return;
    clSetUserEventStatus(end, status);
    clReleaseEvent(end);
}

// Chooses the work-groups of a resumable kernel, and has the queue initialise their state.
static inline cl_int cu2cl_prepare_state(cu2cl_run* run, const cu2cl_resumable* form,
                                         cl_command_queue queue, size_t shared_bytes) {
    const cl_ulong slot_bytes = form->block_bytes + (run->threads + 31) / 32 * 32 * form->thread_bytes +
                                (form->may_park ? ((cl_ulong)shared_bytes + 127) / 128 * 128 : 0);
    cl_uint units = 1, zero = 0, header[8] = {0};
    cl_ulong room = 0;
    size_t largest = 1, items[3] = {1};
    cl_int error;
    if (run->blocks > (cl_ulong)1 << 31) return CL_INVALID_GLOBAL_WORK_SIZE;
    if (shared_bytes > CL_UINT_MAX) return CL_OUT_OF_RESOURCES;
    clGetDeviceInfo(run->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(run->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof room, &room, NULL);
    clGetDeviceInfo(run->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    clGetKernelWorkGroupInfo(run->kernel, run->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL);
    room = (room - 128) / (slot_bytes ? slot_bytes : 1);

    // Enough to keep the device busy; and if they may wait for each other, what a large GPU holds.
    cl_ulong groups = 16 * (cl_ulong)units;
    if (form->may_park && groups < (1 << 18) / run->threads) groups = (1 << 18) / run->threads;
    if (groups > room) groups = room;
    if (groups > run->blocks || form->needs_all_blocks) groups = run->blocks;
    if (groups > room || groups == 0) return CL_OUT_OF_RESOURCES;
    if (largest > items[0]) largest = items[0];
    run->local[0] = run->threads < largest ? (size_t)run->threads : largest;
    run->global[0] = (size_t)groups * run->local[0];
    run->local[1] = run->local[2] = run->global[1] = run->global[2] = 1;

    const size_t bytes = (size_t)(128 + groups * slot_bytes);
    memcpy(header, run->sizes, sizeof run->sizes);
    header[6] = (cl_uint)shared_bytes;
    run->state = clCreateBuffer(run->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    if (error == CL_SUCCESS)
        error = clEnqueueFillBuffer(queue, run->state, &zero, sizeof zero, 0, bytes, 0, NULL, NULL);
    if (error != CL_SUCCESS) return error;
    return clEnqueueFillBuffer(queue, run->state, header, sizeof header, 0, sizeof header, 0, NULL, NULL);
}

static inline void CL_CALLBACK cu2cl_go_on(cl_event event, cl_int status, void* data);

// From here on the run belongs to the callback, which may have ended it when this returns.
static inline void cu2cl_go_on_after(cu2cl_run* run, cl_command_queue queue, cl_event event,
                                     cl_int error) {
    if (error == CL_SUCCESS) error = clFlush(queue);
    if (error == CL_SUCCESS) error = clSetEventCallback(event, CL_COMPLETE, cu2cl_go_on, run);
    if (error != CL_SUCCESS) cu2cl_end_run(run, error);
    if (event) clReleaseEvent(event);
}

// Launches after the end do nothing, so several are queued for each look at the state.
static inline void CL_CALLBACK cu2cl_go_on(cl_event event, cl_int status, void* data) {
    cu2cl_run* run = (cu2cl_run*)data;
    if (status != CL_COMPLETE || run->is_done) {
        cu2cl_end_run(run, status);
        return;
    }
    for (cl_uint index = 0; index < run->batch && status == CL_SUCCESS; index++)
        status = clEnqueueNDRangeKernel(run->queue, run->kernel, 3, NULL, run->global, run->local, 0, NULL, NULL);
    if (run->batch < 16) run->batch *= 2;
    event = NULL;
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(run->queue, run->state, CL_FALSE, 7 * sizeof(cl_uint),
                                     sizeof run->is_done, &run->is_done, 0, NULL, &event);
    cu2cl_go_on_after(run, run->queue, event, status);
}

static inline cl_int cu2cl_start_parking(cu2cl_run* run, cl_command_queue queue) {
    cl_event is_due = NULL;
    cl_int error;
    run->batch = 1;
#ifdef CL_VERSION_2_0
    run->queue = clCreateCommandQueueWithProperties(run->context, run->device, NULL, &error);
#else
    run->queue = clCreateCommandQueue(run->context, run->device, 0, &error);
#endif
    if (error == CL_SUCCESS) run->end = clCreateUserEvent(run->context, &error);
    if (error == CL_SUCCESS) error = clEnqueueMarkerWithWaitList(queue, 0, NULL, &is_due);
    if (error == CL_SUCCESS) error = clEnqueueBarrierWithWaitList(queue, 1, &run->end, NULL);
    cu2cl_go_on_after(run, queue, is_due, error);
    return error;
}
