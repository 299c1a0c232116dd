// How failures travel: inside the runtime as exceptions, and out of it as CUDA's error codes.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

#include "core/lock.h"

namespace cu2cl {

struct Failure {
    cudaError_t error;
    std::string detail;
    // It comes from earlier work, and was recorded with that work's place.
    bool is_asynchronous = false;
};

[[noreturn]] void fail(cudaError_t error, std::string detail = "");
// Prints a line on standard error, unless it has been printed before.
void say_once(const std::string& text);
// For what CUDA's code cannot explain: also prints the detail at once, the first time.
[[noreturn]] void fail_aloud(cudaError_t error, std::string detail);

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
    if (!condition) fail(error);
}

// Where a call's result goes, which must not be null.
template <class T>
T& output(T* pointer) {
    require(pointer);
    return *pointer;
}

struct Place {
    const char* file = "";
    int line = 0;
    // The program looks at the call's result.
    bool is_checked = false;
};

// The place that the rewriter announced for this thread's current call.
Place& current_place();

struct DeviceFailure {
    cudaError_t error;
    // Empty if it was no launch that failed.
    std::string kernel;
    Place place;
    std::string message;
};

// Keeps these until the program collects them, or exits.
void record(const std::vector<DeviceFailure>& failures);
void print_uncollected();

// Says what failed in the report at exit.
struct Subject {
    const char* prefix;
    const std::string* name;
};
Subject& current_subject();

cudaError_t run_call(const char* name, void (*run)(const void*), const void* body);

// Runs the body of an API function under the runtime's lock, and makes its failure the result
// and the thread's last error.
template <class Body>
cudaError_t call(const char* name, const Body& body) {
    return run_call(
        name, [](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

// An API function that has nothing to do but fail.
inline cudaError_t refuse(const char* name, cudaError_t error) {
    return call(name, [=] { fail(error); });
}

}  // namespace cu2cl
