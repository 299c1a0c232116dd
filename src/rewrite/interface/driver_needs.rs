//! Says which drivers need which options and settings, so that no host has to know.

use crate::headers;
use crate::ir::{SnippetInstance, snippet};
use crate::manifest::{
    BuildOption, Condition, EnvironmentVariable, Notice, Requirement, Subject, Test,
};
use crate::marks::Extension;
use crate::rewrite::semantics::floats::BuildOptions;
use crate::settings::Settings;

// From `CL/cl.h`.
const PLATFORM_VERSION: (Subject, u32) = (Subject::Platform, 0x0901);
const PLATFORM_NAME: (Subject, u32) = (Subject::Platform, 0x0902);
const DEVICE_TYPE: (Subject, u32) = (Subject::Device, 0x1000);
const DEVICE_SINGLE_FP_CONFIG: (Subject, u32) = (Subject::Device, 0x101B);
const DEVICE_NAME: (Subject, u32) = (Subject::Device, 0x102B);
const DEVICE_VERSION: (Subject, u32) = (Subject::Device, 0x102F);
const DEVICE_EXTENSIONS: (Subject, u32) = (Subject::Device, 0x1030);
const DEVICE_HALF_FP_CONFIG: (Subject, u32) = (Subject::Device, 0x1033);
const DEVICE_OPENCL_C_VERSION: (Subject, u32) = (Subject::Device, 0x103D);
const DEVICE_TYPE_GPU: u64 = 1 << 2;
const FP_DENORM: u64 = 1 << 0;
/// Denormals, infinities and NaNs, rounding to nearest, and a fused multiply-add.
const FP_AS_IN_CUDA: u64 = 0b10_0111;
const FP_CORRECTLY_ROUNDED_DIVIDE_SQRT: u64 = 1 << 7;

pub const STANDARD: &str = "-cl-std=CL1.2";

/// Their drivers for GPUs flush only `float` when told to flush.
const FLUSHING_ONLY_FLOAT: [&str; 2] = ["NVIDIA", "AMD"];
/// The output has instructions of their own for these, in place of later versions' functions.
const WITH_OWN_INSTRUCTIONS: [&str; 3] = ["NVIDIA", "AMD", "Portable Computing Language"];
/// These use fences, sub-groups, atomics and dot products that OpenCL C 1.2 lacks.
const FOR_LATER_VERSIONS: [&headers::Snippet; 4] = [
    snippet!("CU2CL_HAS_DEVICE_SCOPE"),
    snippet!("CU2CL_WARPS"),
    snippet!("CU2CL_ADD_FLOAT"),
    snippet!("CU2CL_HAS_DOT"),
];

pub fn options(floats: &BuildOptions, snippets: &[SnippetInstance]) -> Vec<BuildOption> {
    let uses = |wanted: &headers::Snippet| snippets.iter().any(|it| it.name == wanted.name);
    let mut options = match FOR_LATER_VERSIONS.into_iter().any(uses) {
        true => latest_standards(),
        false => vec![option(STANDARD, [])],
    };
    if uses(snippet!("CU2CL_HAS_DEVICE_SCOPE")) {
        // Mesa reports only a work-group's scope, yet its compiler honours the device's.
        options.push(option("-DCU2CL_DEVICE_FENCES", [contains(PLATFORM_NAME, "rusticl")]));
    }
    if uses(snippet!("CU2CL_WARPS")) {
        options.extend(sub_groups());
    }
    if uses(snippet!("CU2CL_HAS_HALF")) {
        options.push(exact_half());
    }
    // A compiler may define an extension's macros for a device that lacks it, so the host has a say.
    if uses(snippet!("CU2CL_ADD_FLOAT")) {
        let has_it = contains(DEVICE_EXTENSIONS, "cl_ext_float_atomics");
        options.push(option("-DCU2CL_FLOAT_ATOMICS", [has_it]));
    }
    if uses(snippet!("CU2CL_HAS_DOT")) {
        // Intel's compiler finds the instruction in plain code, and 22.43 can abort on the function.
        let has_it = contains(DEVICE_EXTENSIONS, "cl_khr_integer_dot_product");
        options.push(option("-DCU2CL_DOT_PRODUCTS", [lacks(PLATFORM_NAME, "Intel"), has_it]));
    }
    options.extend(floats.always.iter().map(|text| option(text, [])));
    if let Some(text) = &floats.exact_division {
        let is_exact = has_bits(DEVICE_SINGLE_FP_CONFIG, FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
        options.push(option(text, [is_exact]));
    }
    options.extend(floats.denormals.iter().map(|text| option(text, [has_denormals()])));
    if let Some(text) = &floats.float_flush {
        options.extend(
            FLUSHING_ONLY_FLOAT
                .map(|maker| option(text, [contains(PLATFORM_NAME, maker), is_gpu()])),
        );
    }
    options
}

/// Intel's compiler makes sub-groups of 32 when asked, and these of Mesa's have only 32 or 64.
/// A CPU's are slower than barriers, and may end with each row of a group.
fn sub_groups() -> [BuildOption; 3] {
    let devices = [
        ("Intel", contains(DEVICE_EXTENSIONS, "cl_intel_required_subgroup_size")),
        ("rusticl", contains(DEVICE_NAME, "radeonsi")),
        ("rusticl", contains(DEVICE_NAME, "Apple")),
    ];
    devices.map(|(platform, device)| {
        option("-DCU2CL_SUB_GROUPS", [contains(PLATFORM_NAME, platform), is_gpu(), device])
    })
}

/// A device without the extension may refuse the last query.
fn exact_half() -> BuildOption {
    let has_half = contains(DEVICE_EXTENSIONS, "cl_khr_fp16");
    let is_exact = has_bits(DEVICE_HALF_FP_CONFIG, FP_AS_IN_CUDA);
    option("-DCU2CL_EXACT_HALF", [is_gpu(), has_half, is_exact])
}

/// A device that meets none of these gets no `-cl-std`, and so its latest 1.x.
fn latest_standards() -> Vec<BuildOption> {
    let on_others = |text, more: Vec<Condition>| {
        let others = WITH_OWN_INSTRUCTIONS.map(|name| lacks(PLATFORM_NAME, name));
        option(text, others.into_iter().chain(more))
    };
    let is_2 =
        vec![lacks(DEVICE_VERSION, "OpenCL 3"), contains(DEVICE_OPENCL_C_VERSION, "OpenCL C 2")];
    let known = WITH_OWN_INSTRUCTIONS.map(|name| option(STANDARD, [contains(PLATFORM_NAME, name)]));
    let others = [
        on_others("-cl-std=CL3.0", vec![contains(DEVICE_VERSION, "OpenCL 3")]),
        on_others("-cl-std=CL2.0", is_2),
    ];
    known.into_iter().chain(others).collect()
}

/// For a kernel that needs denormal floats, and has no form with them in software.
pub fn denormals(settings: &Settings) -> Requirement {
    let way_round = match settings.floats.flushes_to_zero() {
        true => "since --ftz true does not cover all that it does",
        false => "or with --ftz true if zero will do",
    };
    Requirement {
        conditions: vec![has_denormals()],
        refusal: format!(
            "it computes in float, and the device takes denormal numbers for zero; translate with \
             --software-denormals, {way_round}"
        ),
    }
}

/// For one that has. Nearly all kernels need it, so none is named and it is said only once.
pub fn software_denormals(settings: &Settings) -> Notice {
    let advice = match settings.floats.flushes_to_zero() {
        true => "that is for bfloat16, inline PTX and `__fmaf_ieee_rn`, which -ftz does not cover",
        false => "build with -ftz=true if they may be taken for zero",
    };
    Notice {
        conditions: vec![has_denormals()],
        text: format!(
            "has no denormal floats, so kernels compute them in software, exactly but slowly; \
             {advice}"
        ),
    }
}

/// For a kernel that first computes with doubles at this place.
pub fn software_doubles(kernel: &str, place: &str) -> Notice {
    Notice {
        conditions: vec![contains(DEVICE_EXTENSIONS, Extension::Fp64.name())],
        text: format!(
            "has no doubles, so kernel {kernel} ({place}) computes them in software, exactly but \
             slowly"
        ),
    }
}

fn has_denormals() -> Condition {
    has_bits(DEVICE_SINGLE_FP_CONFIG, FP_DENORM)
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

fn is_gpu() -> Condition {
    has_bits(DEVICE_TYPE, DEVICE_TYPE_GPU)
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
