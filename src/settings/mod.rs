//! The choices that the stages consult.

mod abilities;
pub mod host_compiler;
mod options;

use std::path::PathBuf;
use std::sync::Arc;

pub use abilities::Abilities;
use host_compiler::HostCompiler;
pub use options::file_name;

/// The name of an empty namespace that opens each file in the joined text of several.
pub const UNIT_SEPARATOR: &str = "__cu2cl_unit";

/// The preprocessed texts of several files as one input.
#[cfg(feature = "cli")]
pub fn join_units<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    texts.into_iter().map(|text| format!("namespace {UNIT_SEPARATOR} {{}}\n{text}\n")).collect()
}

/// What requests call an unnamed namespace.
pub const UNNAMED_NAMESPACE: &str = "__cu2cl_unnamed";

/// The devices that the output is for: a preset of their abilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// Every conforming OpenCL device.
    #[default]
    Portable,
    /// NVIDIA's OpenCL driver, with real warps and inline PTX.
    Nvidia,
}

/// nvcc's floating-point options, as they were given. One that is `None` follows `fast_math`,
/// wherever that stood on the command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FloatOptions {
    /// `--use_fast_math`, which also replaces `sinf` and its kin by their intrinsics.
    pub fast_math: bool,
    pub ftz: Option<bool>,
    pub prec_div: Option<bool>,
    pub prec_sqrt: Option<bool>,
    pub fmad: Option<bool>,
}

impl FloatOptions {
    pub fn flushes_to_zero(self) -> bool {
        self.ftz.unwrap_or(self.fast_math)
    }

    pub fn has_precise_division(self) -> bool {
        self.prec_div.unwrap_or(!self.fast_math)
    }

    pub fn has_precise_square_root(self) -> bool {
        self.prec_sqrt.unwrap_or(!self.fast_math)
    }

    pub fn allows_contraction(self) -> bool {
        self.fmad.unwrap_or(true)
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub include_directories: Vec<PathBuf>,
    /// `-D` and `-U` in order: a name, perhaps with parameters, and its text or `None` to undefine.
    pub macros: Vec<(String, Option<String>)>,
    /// Read before CUDA's header; `forced_includes` are read after it.
    pub early_includes: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    /// The compiler of the file's host code, whose macros and folders device code gets.
    pub host_compiler: Option<Arc<dyn HostCompiler>>,
    /// The value of `__CUDA_ARCH__`.
    pub arch: u32,
    /// The value of `__CUDA_ARCH_LIST__`, if that is not just `arch`.
    pub architectures: Vec<u32>,
    /// The value of `__cplusplus`.
    pub standard: u32,
    pub abilities: Abilities,
    /// Globs over kernels' C++ names; none means all.
    pub kernels: Vec<String>,
    /// Expressions that each name one kernel: `reduce<float, 256>`, or
    /// `static_cast<void(*)(int*)>(tag)` to choose among overloads.
    pub instances: Vec<String>,
    /// Expressions that each name a variable that the host knows.
    pub variables: Vec<String>,
    /// Translates no template instances but `instances`, as the host compiler has been asked.
    pub only_requested_instances: bool,
    /// For the joined text of several files: the index of the file of each instance and variable.
    pub instance_units: Option<Vec<usize>>,
    /// The kernels will be launched by our own runtime, which serves the library's hidden buffers.
    pub is_whole_program: bool,
    /// Global memory is plain buffers, which the runtime passes to every kernel.
    pub uses_arenas: bool,
    pub keep_going: bool,
    pub line_directives: bool,
    /// The name by which the output includes its support code, if it does not hold it.
    pub support_header: Option<String>,
    /// The most threads in a block, for kernels without `__launch_bounds__`.
    pub max_block: u32,
    /// Makes the threads of every kernel resumable, and not only where they must be.
    pub resumable: bool,
    /// Not the user but `cc` asked for that, for blocks that are too large for the readable form.
    pub is_fallback: bool,
    /// Gives runs of shuffles a second form for CPUs, which is quicker and no longer readable.
    pub serial_warps: bool,
    pub freeze_constants: bool,
    pub demote_fp64: bool,
    /// Adds a second form for devices without denormal floats, as a whole program always does.
    pub software_denormals: bool,
    pub floats: FloatOptions,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            include_directories: Vec::new(),
            macros: Vec::new(),
            early_includes: Vec::new(),
            forced_includes: Vec::new(),
            host_compiler: None,
            arch: 750,
            architectures: Vec::new(),
            standard: 201703,
            abilities: Abilities::PORTABLE,
            kernels: Vec::new(),
            instances: Vec::new(),
            variables: Vec::new(),
            only_requested_instances: false,
            instance_units: None,
            is_whole_program: false,
            uses_arenas: false,
            keep_going: false,
            line_directives: false,
            support_header: None,
            max_block: 1024,
            resumable: false,
            is_fallback: false,
            serial_warps: false,
            freeze_constants: false,
            demote_fp64: false,
            software_denormals: false,
            floats: FloatOptions::default(),
        }
    }
}

impl Settings {
    #[cfg(any(test, feature = "cli"))]
    pub fn for_target(&self, target: Target) -> Self {
        Self { abilities: self.abilities.with_preset(target), ..self.clone() }
    }

    /// The text of `__CUDA_ARCH_LIST__`.
    pub fn architecture_list(&self) -> String {
        let list: Vec<_> = self.architectures.iter().map(u32::to_string).collect();
        if list.is_empty() { self.arch.to_string() } else { list.join(",") }
    }

    pub fn validate(&self) -> Result<(), String> {
        if !(100..10_000).contains(&self.arch) || !self.arch.is_multiple_of(10) {
            return Err(format!("{} is no value of `__CUDA_ARCH__`, such as 750", self.arch));
        }
        if !(1..=1024).contains(&self.max_block) {
            return Err(format!("a block has 1 to 1024 threads, not {}", self.max_block));
        }
        let is_unfit = |it: char| it.is_control() || matches!(it, '"' | '\\' | '?');
        match &self.support_header {
            Some(name) if name.is_empty() || name.contains(is_unfit) => {
                Err(format!("`#include` cannot name the header {name:?}"))
            }
            _ => Ok(()),
        }
    }
}

/// What nvcc defines for the last letter of `sm_90a` or `sm_100f`, each as `-D` takes it.
#[cfg(feature = "cli")]
pub fn suffix_macros(name: &str, arch: u32) -> Vec<String> {
    let family = format!("__CUDA_ARCH_FAMILY_SPECIFIC__={arch}");
    match name.chars().last() {
        Some('f') => vec![family],
        Some('a') => {
            let features = format!("__CUDA_ARCH_FEAT_SM{}_ALL", arch / 10);
            vec![family, format!("__CUDA_ARCH_SPECIFIC__={arch}"), features]
        }
        _ => Vec::new(),
    }
}
