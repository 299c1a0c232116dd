// An OpenCL layer that makes PoCL's devices pass for others, as variables of the environment say.
// Like Intel's, they take no large argument.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

#include "../layer.h"

// From `KINDS`, which has a letter for each: `c`PU; `r`emote, a CPU with memory of its own;
// `i`ntegrated; `d`iscrete; or `n`arrow, which is discrete with addresses of 32 bits.
static char kind_of(cl_device_id device) {
    static auto& numbers = *new std::map<cl_device_id, size_t>;
    const size_t number = numbers.emplace(device, numbers.size()).first->second;
    return std::getenv("KINDS") ? std::getenv("KINDS")[number] : 'c';
}

static size_t max_allocation() {
    return std::getenv("MAX_ALLOCATION") ? std::atoll(std::getenv("MAX_ALLOCATION")) : 1 << 30;
}

static void change(char kind, cl_uint key, void* value) {
    const auto answer = [&](auto number) { std::memcpy(value, &number, sizeof number); };
    if (key == CL_DEVICE_NAME) std::memcpy(value, &kind, 1), static_cast<char*>(value)[1] = 0;
    if (key == CL_DEVICE_TYPE && kind != 'c' && kind != 'r') answer(cl_device_type{CL_DEVICE_TYPE_GPU});
    if (key == CL_DEVICE_HOST_UNIFIED_MEMORY) answer(cl_bool{kind == 'c' || kind == 'i'});
    if (key == CL_DEVICE_ADDRESS_BITS && kind == 'n') answer(cl_uint{32});
    if (key == CL_DEVICE_MAX_MEM_ALLOC_SIZE) answer(cl_ulong{max_allocation()});
    if (key == CL_DEVICE_LOCAL_MEM_SIZE && std::getenv("SMALL_LOCAL")) answer(cl_ulong{32 << 10});
    if (key == CL_DEVICE_SVM_CAPABILITIES && std::getenv("ONLY_COARSE"))
        answer(cl_bitfield{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER});
    if (key == CL_DEVICE_EXTENSIONS && std::getenv("HIDDEN_EXTENSION"))
        *std::strstr(static_cast<char*>(value), std::getenv("HIDDEN_EXTENSION")) = 'X';
}

static void replace_functions() {
    ours.clGetDeviceInfo = [](auto device, cl_uint key, size_t bytes, void* value, auto size) {
        if (key == CL_DEVICE_SVM_CAPABILITIES && std::getenv("NO_SVM")) return CL_INVALID_VALUE;
        const cl_int status = next->clGetDeviceInfo(device, key, bytes, value, size);
        if (value) change(kind_of(device), key, value);
        return status;
    };
    // With `EMPTY_PLATFORM`, another comes first, and shows no device.
    ours.clGetPlatformIDs = [](cl_uint room, cl_platform_id* platforms, cl_uint* count) {
        const cl_int status = next->clGetPlatformIDs(room, platforms, count);
        if (std::getenv("EMPTY_PLATFORM") && count) *count = 2;
        if (std::getenv("EMPTY_PLATFORM") && room == 2) platforms[1] = platforms[0];
        return status;
    };
    ours.clGetDeviceIDs = [](auto... arguments) {
        static bool is_empty = std::getenv("EMPTY_PLATFORM");
        return std::exchange(is_empty, false) ? CL_DEVICE_NOT_FOUND
                                              : next->clGetDeviceIDs(arguments...);
    };
    // A build lasts until the file `BUILT` exists.
    ours.clBuildProgram = [](auto... arguments) {
        while (std::getenv("BUILT") && access(std::getenv("BUILT"), F_OK)) usleep(10'000);
        return next->clBuildProgram(arguments...);
    };
    ours.clSVMAlloc = [](auto context, auto flags, size_t bytes, auto alignment) {
        const bool is_refused = std::getenv("NO_SVM") || bytes > max_allocation();
        return is_refused ? nullptr : next->clSVMAlloc(context, flags, bytes, alignment);
    };
    // On such a device, mapping would overwrite the host's writes.
    ours.clEnqueueSVMMap = [](auto... arguments) {
        return std::getenv("ONLY_COARSE") ? CL_INVALID_OPERATION
                                          : next->clEnqueueSVMMap(arguments...);
    };
    ours.clCreateBuffer = [](auto context, auto flags, size_t bytes, auto... others) {
        return bytes > max_allocation() ? nullptr
                                        : next->clCreateBuffer(context, flags, bytes, others...);
    };
    ours.clSetKernelArg = [](auto kernel, cl_uint index, size_t bytes, const void* value) {
        if (index >= 128 || (value && bytes > 1024)) return CL_INVALID_ARG_SIZE;
        return next->clSetKernelArg(kernel, index, bytes, value);
    };
}
