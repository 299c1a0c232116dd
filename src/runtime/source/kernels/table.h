// One CUDA file's device code. The test in `src/cc/table/schema.rs` writes this file.
// clang-format off
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cu2cl {

constexpr uint64_t table_version = 0x89f7133cee2ce62d;

struct Condition {
    bool is_of_platform;
    unsigned query;
    enum Test { contains, lacks, has_bits } test;
    std::string text;
    size_t bits;
    auto fields() { return std::tie(is_of_platform, query, test, text, bits); }
};

struct Parameter {
    enum Kind { value, pointer, dynamic_shared, state, variable } kind;
    size_t bytes;
    // Of the variable, or of the parameter that holds the pointer at `offset`.
    size_t index;
    size_t offset;
    // The kernel may write what it points to.
    bool is_written;
    // The kernel may wait there for someone else's write.
    bool may_poll;
    // The kernel may write there for someone who reads before it ends.
    bool may_signal;
    // The usual form is exact only if no other such parameter leads into its allocation.
    bool needs_own_buffer;
    // It is a value that the kernel reads from a buffer.
    bool is_in_buffer;
    auto fields() { return std::tie(kind, bytes, index, offset, is_written, may_poll, may_signal, needs_own_buffer, is_in_buffer); }
};

struct MessagePart {
    enum Kind { literal, number, text } kind;
    std::string words;
    size_t offset;
    size_t size;
    auto fields() { return std::tie(kind, words, offset, size); }
};

struct LaunchStep {
    enum Kind { fail, print } kind;
    // The launch has failed if the word at `offset` is `value`.
    size_t offset;
    unsigned value;
    enum Cause { assertion, trap, deadlock } cause;
    std::vector<MessagePart> message;
    auto fields() { return std::tie(kind, offset, value, cause, message); }
};

struct KernelDescription {
    std::string source_name;
    // Why this translation lacks the kernel, if it does.
    std::string problem;
    std::string name;
    size_t local_bytes;
    // Its static shared memory, as CUDA counts it.
    size_t shared_bytes;
    size_t max_block;
    enum BlockShape { any, one_row_or_whole_warps, whole_warps } block_shape;
    // The next four are as in the manifest.
    bool is_resumable;
    size_t block_bytes;
    size_t thread_bytes;
    bool may_park;
    bool needs_all_blocks;
    bool needs_resident_grid;
    // It follows addresses that are not its arguments, and so may reach any memory.
    bool loads_pointers;
    // As a parameter's flags, for the memory that it reaches by those.
    bool writes_loaded;
    bool may_poll_loaded;
    bool may_signal_loaded;
    struct Extension {
        std::string name;
        std::string refusal;
        auto fields() { return std::tie(name, refusal); }
    };
    std::vector<Extension> extensions;
    struct Requirement {
        std::vector<Condition> conditions;
        std::string refusal;
        auto fields() { return std::tie(conditions, refusal); }
    };
    std::vector<Requirement> requirements;
    struct Notice {
        std::vector<Condition> conditions;
        std::string text;
        auto fields() { return std::tie(conditions, text); }
    };
    // A device that fails one of these runs it slowly. Its text follows the device's name.
    std::vector<Notice> slow_without;
    struct EnvironmentVariable {
        std::string name;
        std::string value;
        std::vector<Condition> when;
        auto fields() { return std::tie(name, value, when); }
    };
    std::vector<EnvironmentVariable> environment;
    std::vector<Parameter> parameters;
    // The index of the section that defines it, and of those that define its other forms.
    std::vector<size_t> sections;
    struct Constant {
        size_t variable;
        // The name for an array of its values.
        std::string array;
        // A statement to follow the head, after which the kernel reads that array.
        std::string redirection;
        auto fields() { return std::tie(variable, array, redirection); }
    };
    // Its `__constant` parameters that stand for variables.
    std::vector<Constant> constants;
    auto fields() { return std::tie(source_name, problem, name, local_bytes, shared_bytes, max_block, block_shape, is_resumable, block_bytes, thread_bytes, may_park, needs_all_blocks, needs_resident_grid, loads_pointers, writes_loaded, may_poll_loaded, may_signal_loaded, extensions, requirements, slow_without, environment, parameters, sections, constants); }
};

struct VariableDescription {
    std::string source_name;
    // One that no kernel takes is `host_only`, and has only its shadow's size and value. A
    // `grid` starts as zeros unless the launch is cooperative.
    enum Kind { host_only, device, managed, constant, grid } kind;
    size_t bytes;
    size_t alignment;
    std::string_view initial_bytes;
    struct Address {
        size_t offset;
        size_t variable;
        int64_t addend;
        auto fields() { return std::tie(offset, variable, addend); }
    };
    // At each offset stands the address of a variable, plus so many bytes.
    std::vector<Address> addresses;
    enum Lifetime { module, until_failure, launch, stream } lifetime;
    std::vector<LaunchStep> after_launch;
    auto fields() { return std::tie(source_name, kind, bytes, alignment, initial_bytes, addresses, lifetime, after_launch); }
};

struct Section {
    // What comes before the kernel, and other kernels may need too.
    std::string_view shared;
    // The kernel up to its opening brace, and the same with integers for the caller's pointers.
    std::string_view head;
    std::string_view head_by_address;
    std::string_view body;
    auto fields() { return std::tie(shared, head, head_by_address, body); }
};

struct Translation {
    // The value of `__CUDA_ARCH__`.
    unsigned arch;
    // A `resumable` one follows a `portable` one, and has the same list of variables.
    enum Target { portable, nvidia, resumable } target;
    // It is for devices without shared virtual memory: `support/arenas.cl` says how.
    bool uses_arenas;
    // The OpenCL C, cut after each kernel. The last section has none.
    std::vector<Section> sections;
    struct BuildOption {
        std::string text;
        std::vector<Condition> when;
        auto fields() { return std::tie(text, when); }
    };
    std::vector<BuildOption> options;
    // The source heeds `CU2CL_TEXTURE_SETTINGS`.
    bool samples_textures;
    std::vector<KernelDescription> kernels;
    std::vector<VariableDescription> variables;
    auto fields() { return std::tie(arch, target, uses_arenas, sections, options, samples_textures, kernels, variables); }
};

// Fails on a table of another version. The views in the result point into `texts`.
std::vector<Translation> read_table(const char* table, std::string& texts);

}  // namespace cu2cl
