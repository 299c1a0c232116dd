//! What the table holds. `runtime/source/kernels/table.h` declares the same types, and this module's test
//! writes that file.

use super::encoding::{Field, Shape, Stored, Writer, declare, enumerations, records};

/// Grows when the runtime and compiled code change what they expect of each other in any other way
/// than by the types below.
const REVISION: u64 = 2;

enumerations! {
    enum ParameterKind { Value, Pointer, DynamicShared, State, Variable }
    enum VariableKind { HostOnly, Device, Managed, Constant, Grid }
    enum Lifetime { Module, UntilFailure, Launch, Stream }
    enum Cause { Assertion, Trap, Deadlock }
    enum BlockShape { Any, OneRowOrWholeWarps, WholeWarps }
    enum StepKind { Fail, Print }
    enum MessagePartKind { Literal, Number, Text }
    enum Test { Contains, Lacks, HasBits }
    enum Target { Portable, Nvidia, Resumable }
}

records! {
    struct Condition {
        is_of_platform: bool,
        query: u32,
        test: Test,
        text: String,
        bits: u64,
    }

    struct BuildOption {
        text: String,
        when: Vec<Condition>,
    }

    struct Requirement {
        conditions: Vec<Condition>,
        refusal: String,
    }

    struct Notice {
        conditions: Vec<Condition>,
        text: String,
    }

    struct Extension {
        name: String,
        refusal: String,
    }

    struct EnvironmentVariable {
        name: String,
        value: String,
        when: Vec<Condition>,
    }

    struct Parameter {
        kind: ParameterKind,
        bytes: u64,
        /// Of the variable, or of the parameter that holds the pointer at `offset`.
        index: usize,
        offset: u64,
        /// The kernel may write what it points to.
        is_written: bool,
        /// The kernel may wait there for someone else's write.
        may_poll: bool,
        /// The kernel may write there for someone who reads before it ends.
        may_signal: bool,
        /// The usual form is exact only if no other such parameter leads into its allocation.
        needs_own_buffer: bool,
        /// It is a value that the kernel reads from a buffer.
        is_in_buffer: bool,
    }

    struct Constant {
        variable: usize,
        /// The name for an array of its values.
        array: String,
        /// A statement to follow the head, after which the kernel reads that array.
        redirection: String,
    }

    struct KernelDescription {
        source_name: String,
        /// Why this translation lacks the kernel, if it does.
        problem: String,
        name: String,
        local_bytes: u64,
        /// Its static shared memory, as CUDA counts it.
        shared_bytes: u64,
        max_block: u64,
        block_shape: BlockShape,
        /// The next four are as in the manifest.
        is_resumable: bool,
        block_bytes: u64,
        thread_bytes: u64,
        may_park: bool,
        needs_all_blocks: bool,
        needs_resident_grid: bool,
        /// It follows addresses that are not its arguments, and so may reach any memory.
        loads_pointers: bool,
        /// As a parameter's flags, for the memory that it reaches by those.
        writes_loaded: bool,
        may_poll_loaded: bool,
        may_signal_loaded: bool,
        extensions: Vec<Extension>,
        requirements: Vec<Requirement>,
        /// A device that fails one of these runs it slowly. Its text follows the device's name.
        slow_without: Vec<Notice>,
        environment: Vec<EnvironmentVariable>,
        parameters: Vec<Parameter>,
        /// The index of the section that defines it, and of those that define its other forms.
        sections: Vec<usize>,
        /// Its `__constant` parameters that stand for variables.
        constants: Vec<Constant>,
    }

    struct Address {
        offset: u64,
        variable: usize,
        addend: i64,
    }

    struct MessagePart {
        kind: MessagePartKind,
        words: String,
        offset: u64,
        size: u64,
    }

    struct LaunchStep {
        kind: StepKind,
        /// The launch has failed if the word at `offset` is `value`.
        offset: u64,
        value: u32,
        cause: Cause,
        message: Vec<MessagePart>,
    }

    struct VariableDescription {
        source_name: String,
        /// One that no kernel takes is `host_only`, and has only its shadow's size and value. A
        /// `grid` starts as zeros unless the launch is cooperative.
        kind: VariableKind,
        bytes: u64,
        alignment: u64,
        initial_bytes: Box<[u8]>,
        /// At each offset stands the address of a variable, plus so many bytes.
        addresses: Vec<Address>,
        lifetime: Lifetime,
        after_launch: Vec<LaunchStep>,
    }

    struct Section {
        /// What comes before the kernel, and other kernels may need too.
        shared: Box<[u8]>,
        /// The kernel up to its opening brace, and the same with integers for the caller's pointers.
        head: Box<[u8]>,
        head_by_address: Box<[u8]>,
        body: Box<[u8]>,
    }

    struct Translation {
        /// The value of `__CUDA_ARCH__`.
        arch: u32,
        /// A `resumable` one follows a `portable` one, and has the same list of variables.
        target: Target,
        /// It is for devices without shared virtual memory: `support/arenas.cl` says how.
        uses_arenas: bool,
        /// The OpenCL C, cut after each kernel. The last section has none.
        sections: Vec<Section>,
        options: Vec<BuildOption>,
        /// The source heeds `CU2CL_TEXTURE_SETTINGS`.
        samples_textures: bool,
        kernels: Vec<KernelDescription>,
        variables: Vec<VariableDescription>,
    }
}

fn declarations() -> String {
    declare(&[
        Condition::SHAPE,
        Parameter::SHAPE,
        MessagePart::SHAPE,
        LaunchStep::SHAPE,
        KernelDescription::SHAPE,
        VariableDescription::SHAPE,
        Section::SHAPE,
        Translation::SHAPE,
    ])
}

/// The first word of a table: a hash of the types. It is too large to be a count, with which
/// tables without a version start.
pub fn version() -> u64 {
    let declarations = declarations();
    let code = declarations.lines().filter(|line| !line.trim_start().starts_with("//"));
    let add = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    code.flat_map(str::bytes).fold(REVISION, add) | 1 << 63
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runtime_declares_the_same_types() {
        let (version, declarations) = (version(), declarations());
        let header = format!(
            "// One CUDA file's device code. The test in `src/cc/table/schema.rs` writes this file.
// clang-format off
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cu2cl {{

constexpr uint64_t table_version = {version:#x};
{declarations}
// Fails on a table of another version. The views in the result point into `texts`.
std::vector<Translation> read_table(const char* table, std::string& texts);

}}  // namespace cu2cl
"
        );
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/runtime/source/kernels/table.h");
        if std::fs::read_to_string(path).unwrap() != header {
            std::fs::write(path, header).unwrap();
            panic!("{path} was out of date, and has been written again");
        }
    }
}
