// The last error of each thread, the handler of asynchronous errors, and the report at exit of
// the failures that nobody collected.
#include "core/errors.h"

#include <cu2cl.h>
#include <cu2cl/entry_points.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <thread>
#include <utility>

namespace cu2cl {
namespace {

struct Uncollected {
    cudaError_t error;
    std::string text;
    // Who can collect it: this thread, or any if there is none.
    std::thread::id thread;
};

struct Errors {
    std::vector<Uncollected> uncollected;
    std::set<std::string> printed;
    cu2clAsyncErrorHandler handler = nullptr;
    void* handler_data = nullptr;
    std::vector<DeviceFailure> for_handler;
};

// Never destroyed, as static objects' destructors call the API.
Errors& errors() {
    static Errors* const state = new Errors;
    return *state;
}

thread_local cudaError_t last_error = cudaSuccess;

const char* describe(cudaError_t error, bool wants_name) {
    switch (error) {
#define CU2CL_ERROR(name, number, text) \
    case name:                          \
        return wants_name ? #name : text;
#include <cu2cl/shared/runtime/errors.def>
#undef CU2CL_ERROR
    }
    return "unrecognized error code";
}

void remember(cudaError_t error, const Place& place, const std::string& subject,
              const std::string& detail, std::thread::id thread) {
    std::string text;
    if (place.line) text = place.file + (":" + std::to_string(place.line)) + ": ";
    text += subject + " failed with " + describe(error, true) + ": ";
    text += detail.empty() ? describe(error, false) : detail;

    // A failing loop must not fill the memory or the screen.
    const size_t most_remembered = 32;
    auto& uncollected = errors().uncollected;
    auto is_same = [&](const Uncollected& other) { return other.text == text; };
    if (uncollected.size() < most_remembered &&
        std::none_of(uncollected.begin(), uncollected.end(), is_same)) {
        uncollected.push_back({error, text, thread});
    }
    static const int is_registered = std::atexit([] {
        if (entry_refusal()) return;
        const Locked locked;
        print_uncollected();
    });
    (void)is_registered;
}

void collect(cudaError_t error) {
    auto& uncollected = errors().uncollected;
    auto is_collected = [&](const Uncollected& entry) {
        return entry.error == error &&
               (entry.thread == std::thread::id() || entry.thread == std::this_thread::get_id());
    };
    uncollected.erase(std::remove_if(uncollected.begin(), uncollected.end(), is_collected),
                      uncollected.end());
}

cudaError_t hand_over(cudaError_t error) {
    if (error == cudaSuccess || entry_refusal()) return error;
    const Locked locked;
    collect(error);
    return error;
}

bool loses_work(const char* function) {
    for (const char* prefix :
         {"cudaLaunch", "cudaGraphLaunch", "cudaMemcpy", "cudaMemset", "cudaMalloc"}) {
        if (std::strncmp(function, prefix, std::strlen(prefix)) == 0) return true;
    }
    return false;
}

void note_failure(const char* function, const Failure& failure) {
    // Work that is still running is an answer, not an error.
    if (failure.error == cudaErrorNotReady) return;
    last_error = failure.error;
    if (current_place().is_checked) {
        if (failure.is_asynchronous) collect(failure.error);
    } else if (!failure.is_asynchronous && loses_work(function)) {
        const Subject& subject = current_subject();
        remember(failure.error, current_place(),
                 subject.name ? subject.prefix + *subject.name : function, failure.detail,
                 std::this_thread::get_id());
    }
}

void run_handler() {
    const std::vector<DeviceFailure> failures = std::exchange(errors().for_handler, {});
    std::vector<cu2clAsyncError> list;
    for (const DeviceFailure& failure : failures) {
        list.push_back({failure.error, failure.kernel.c_str(), failure.place.file,
                        failure.place.line, failure.message.c_str()});
    }
    const auto handler = errors().handler;
    void* const data = errors().handler_data;
    const Unlocked unlocked;
    if (handler) handler(list.data(), list.size(), data);
}

}  // namespace

void fail(cudaError_t error, std::string detail) { throw Failure{error, std::move(detail)}; }

void say_once(const std::string& text) {
    if (errors().printed.insert(text).second) std::fprintf(stderr, "cu2cl: %s\n", text.c_str());
}

void fail_aloud(cudaError_t error, std::string detail) {
    say_once(detail);
    fail(error);
}

Place& current_place() {
    static thread_local Place place;
    return place;
}

Subject& current_subject() {
    static thread_local Subject subject;
    return subject;
}

void record(const std::vector<DeviceFailure>& failures) {
    for (const DeviceFailure& failure : failures) {
        if (errors().handler) {
            errors().for_handler.push_back(failure);
        } else {
            const std::string subject =
                failure.kernel.empty() ? "a stream's work" : "kernel " + failure.kernel;
            remember(failure.error, failure.place, subject, failure.message, {});
        }
    }
}

void print_uncollected() {
    for (const Uncollected& entry : std::exchange(errors().uncollected, {})) {
        std::fprintf(stderr, "cu2cl: unchecked error: %s\n", entry.text.c_str());
    }
}

cudaError_t run_call(const char* name, void (*run)(const void*), const void* body) {
    if (const cudaError_t refusal = entry_refusal()) return last_error = refusal;
    const Locked locked;
    cudaError_t result = cudaSuccess;
    try {
        run(body);
    } catch (const Failure& failure) {
        result = failure.error;
        note_failure(name, failure);
    } catch (const std::bad_alloc&) {
        result = cudaErrorMemoryAllocation;
        note_failure(name, {result, ""});
    }
    current_place() = {};
    current_subject() = {};
    if (!errors().for_handler.empty()) run_handler();
    return result;
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaGetLastError() { return hand_over(std::exchange(last_error, cudaSuccess)); }
cudaError_t cudaPeekAtLastError() { return hand_over(last_error); }
const char* cudaGetErrorName(cudaError_t error) { return describe(hand_over(error), true); }
const char* cudaGetErrorString(cudaError_t error) { return describe(hand_over(error), false); }

cudaError_t cu2clSetAsyncErrorHandler(cu2clAsyncErrorHandler handler, void* user_data) {
    return call(__func__, [&] {
        errors().handler = handler;
        errors().handler_data = user_data;
    });
}

void __cu2cl_announce(const char* file, int line, bool is_checked) {
    current_place() = {file, line, is_checked};
}

void __cu2cl_device_only(const char* function) {
    std::fprintf(stderr, "cu2cl: host code called %s, which is a __device__ function\n", function);
    std::abort();
}
