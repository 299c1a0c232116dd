//! Says which drivers need which options and settings, so that no host has to know.

use crate::manifest::{BuildOption, Condition, EnvironmentVariable, Requirement, Subject, Test};
use crate::rewrite::semantics::floats::BuildOptions;

// From `CL/cl.h`.
const PLATFORM_VERSION: (Subject, u32) = (Subject::Platform, 0x0901);
const PLATFORM_NAME: (Subject, u32) = (Subject::Platform, 0x0902);
const DEVICE_TYPE: (Subject, u32) = (Subject::Device, 0x1000);
const DEVICE_SINGLE_FP_CONFIG: (Subject, u32) = (Subject::Device, 0x101B);
const DEVICE_VERSION: (Subject, u32) = (Subject::Device, 0x102F);
const DEVICE_OPENCL_C_VERSION: (Subject, u32) = (Subject::Device, 0x103D);
const DEVICE_TYPE_GPU: u64 = 1 << 2;
const FP_DENORM: u64 = 1 << 0;
const FP_CORRECTLY_ROUNDED_DIVIDE_SQRT: u64 = 1 << 7;

pub const STANDARD: &str = "-cl-std=CL1.2";

/// Their drivers for GPUs flush only `float` when told to flush.
const FLUSHING_ONLY_FLOAT: [&str; 2] = ["NVIDIA", "AMD"];
/// The output has fences of their own for these.
const WITH_OWN_FENCES: [&str; 3] = ["NVIDIA", "AMD", "Portable Computing Language"];

pub fn options(floats: &BuildOptions, needs_device_scope: bool) -> Vec<BuildOption> {
    let mut options =
        if needs_device_scope { standards_with_device_scope() } else { vec![option(STANDARD, [])] };
    options.extend(floats.always.iter().map(|text| option(text, [])));
    if let Some(text) = &floats.exact_division {
        let is_exact = has_bits(DEVICE_SINGLE_FP_CONFIG, FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
        options.push(option(text, [is_exact]));
    }
    if let Some(text) = &floats.float_flush {
        options.extend(FLUSHING_ONLY_FLOAT.map(|maker| {
            option(text, [contains(PLATFORM_NAME, maker), has_bits(DEVICE_TYPE, DEVICE_TYPE_GPU)])
        }));
    }
    options
}

/// OpenCL C has a fence for all work-groups from 2.0 on. A device that meets none of these gets
/// no `-cl-std`, and so its latest 1.x.
fn standards_with_device_scope() -> Vec<BuildOption> {
    let on_others = |text, more: Vec<Condition>| {
        let others = WITH_OWN_FENCES.map(|name| lacks(PLATFORM_NAME, name));
        option(text, others.into_iter().chain(more))
    };
    let is_2 =
        vec![lacks(DEVICE_VERSION, "OpenCL 3"), contains(DEVICE_OPENCL_C_VERSION, "OpenCL C 2")];
    let known = WITH_OWN_FENCES.map(|name| option(STANDARD, [contains(PLATFORM_NAME, name)]));
    let others = [
        on_others("-cl-std=CL3.0", vec![contains(DEVICE_VERSION, "OpenCL 3")]),
        on_others("-cl-std=CL2.0", is_2),
    ];
    known.into_iter().chain(others).collect()
}

/// For a kernel that computes in `float`, and was not told to flush.
pub fn denormals(is_whole_program: bool) -> Requirement {
    let way_round =
        if is_whole_program { "build with -ftz=true" } else { "translate with --ftz true" };
    Requirement {
        conditions: vec![has_bits(DEVICE_SINGLE_FP_CONFIG, FP_DENORM)],
        refusal: format!(
            "it computes in float, and the device takes denormal numbers for zero; if that will \
             do, {way_round}"
        ),
    }
}

/// `convergence/pocl` says which kernels need that method. PoCL 3.1 lacks it, and in 5.0 it gives
/// all work-items the first one's value of a pointer that is kept across a barrier.
pub fn pocl_cbs() -> EnvironmentVariable {
    let earlier = ["PoCL 3.", "PoCL 4.", "PoCL 5."].map(|version| lacks(PLATFORM_VERSION, version));
    EnvironmentVariable {
        name: "POCL_WORK_GROUP_METHOD".into(),
        value: "cbs".into(),
        when: [contains(PLATFORM_VERSION, "PoCL ")].into_iter().chain(earlier).collect(),
    }
}

fn option(text: &str, when: impl IntoIterator<Item = Condition>) -> BuildOption {
    BuildOption { text: text.into(), when: when.into_iter().collect() }
}

fn contains((of, query): (Subject, u32), text: &str) -> Condition {
    Condition { of, query, test: Test::Contains(text.into()) }
}

fn lacks((of, query): (Subject, u32), text: &str) -> Condition {
    Condition { of, query, test: Test::Lacks(text.into()) }
}

fn has_bits((of, query): (Subject, u32), bits: u64) -> Condition {
    Condition { of, query, test: Test::HasBits(bits) }
}
