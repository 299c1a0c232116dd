#include "kernels/denormals.h"

#include <cstring>
#include <map>

namespace cu2cl {
namespace {

// The operands come from memory, so that the compiler cannot work out the results.
constexpr char trial[] = R"(__kernel void trial(__global float* x) {
    float tiny = x[0], half_of_one = x[1], least = x[2];
    x[0] = tiny + tiny;
    x[1] = tiny > 0 ? tiny / half_of_one : 0;
    x[2] = least * half_of_one;
})";

bool passes_trial(const Device& device) {
    // As bits, since the program may have told its own threads to flush.
    uint32_t operands[] = {3, 0x3f000000, 0x00800000};
    const uint32_t expected[] = {6, 6, 0x00400000};
    const char* source = trial;
    const size_t one = 1;
    bool passes = false;

    // Each call fails in turn if an earlier one has.
    const cl::Program program =
        cl::CreateProgramWithSource(device.context, 1, &source, nullptr, nullptr);
    cl::BuildProgram(program, 1, &device.id, "", nullptr, nullptr);
    const cl::Kernel kernel = cl::CreateKernel(program, "trial", nullptr);
    const cl::Buffer buffer = cl::CreateBuffer(device.context, cl::memory_copied_from_host,
                                               sizeof operands, operands, nullptr);
    if (!cl::SetKernelArg(kernel, 0, sizeof buffer, &buffer) &&
        !cl::EnqueueNDRangeKernel(device.service, kernel, 1, nullptr, &one, &one, 0, nullptr,
                                  nullptr) &&
        !cl::EnqueueReadBuffer(device.service, buffer, true, 0, sizeof operands, operands, 0,
                               nullptr, nullptr))
        passes = std::memcmp(operands, expected, sizeof expected) == 0;
    cl::ReleaseMemObject(buffer);
    cl::ReleaseKernel(kernel);
    cl::ReleaseProgram(program);
    return passes;
}

}  // namespace

bool keeps_denormals_unpromised(const Device& device) {
    if (device.platform_name != "rusticl") return false;
    static auto* const answers = new std::map<const Device*, bool>;
    const auto [answer, is_new] = answers->try_emplace(&device);
    if (is_new && (answer->second = passes_trial(device))) {
        say_once(device.name + " keeps denormal floats in arithmetic, but its math functions may " +
                 "take them for zero");
    }
    return answer->second;
}

}  // namespace cu2cl
