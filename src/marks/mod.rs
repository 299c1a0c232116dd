//! The marks that tie the library's declarations to the compiler, as types.
//!
//! A mark is written `[[cu2cl::name("argument", …)]]`. Each field of [`Marks`] says which mark sets
//! it. The build reads every mark of `src/headers` with [`Marks::add`], so a misspelt one fails it.
//! Passes ask these types what a builtin does, and never go by its name or its OpenCL C.

#[macro_use]
mod named;

mod effects;
mod intrinsics;
mod parse;
mod templates;
mod traits;

#[cfg(feature = "cli")]
pub use effects::Effects;
pub use intrinsics::{Atomic, Collective, Direction, Group, Intrinsic, Memory, Scope, Shuffle};
pub use templates::{Extension, Standard, Template};
pub use traits::Trait;

use crate::headers::Snippet;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    // Of a function.
    /// `opencl("sqrt")`: the OpenCL C that it stands for.
    pub opencl: Option<Template>,
    /// `support("NAME")`: the snippets that this OpenCL C needs.
    pub support: Vec<&'static Snippet>,
    /// `extension("NAME")`: what a device must have for it.
    pub extension: Option<Extension>,
    /// What it does, where passes must know. Each variant names its mark.
    pub intrinsic: Option<Intrinsic>,
    /// `shuffle("up")`: it takes a mask, a value, a step and a width, and does just that shuffle,
    /// itself or by its body.
    pub shuffle: Option<Shuffle>,
    /// `pure`: it has no effect, and its result depends only on its arguments.
    pub is_pure: bool,
    /// `fold`, after `opencl`: constant evaluation may compute that [`Standard`] function.
    pub folds: bool,
    /// `fixed_types`: its OpenCL C names types, so `float` cannot take the place of `double`.
    pub has_fixed_types: bool,
    /// `flushes`: under `-ftz`, its denormal `float` operands and result count as zero.
    pub flushes: bool,
    /// `ptx_flushes`: on NVIDIA's driver, its own instructions do that.
    pub ptx_flushes: bool,
    /// `keeps_denormals`: it needs them even then, so the driver must not flush everything.
    pub keeps_denormals: bool,
    /// `approximates("exp")`: it is that function, but faster and less exact.
    pub approximates: Option<Standard>,
    /// `system_scope`: what its body writes is meant for the host too.
    pub has_system_scope: bool,
    /// `stops_thread`: a thread that calls it has failed, and its callers return.
    pub stops_thread: bool,
    /// `reports_assertion`: its arguments are only a message, which may name a function roughly.
    pub reports_assertion: bool,
    /// `reports_trap`: the pass `failures` gives it a body that tells the host of a trap.
    pub reports_trap: bool,
    /// `texture_setting`: it heeds `CU2CL_TEXTURE_SETTINGS`, which a host may define.
    pub is_texture_setting: bool,
    /// It computes with doubles in software. Only `fp64/software` makes such a builtin.
    pub is_software_double: bool,

    // Of a variable.
    /// `index("threadIdx")`: it is this built-in index.
    pub index: Option<WorkItem>,
    /// `buffer("NAME")`: the `__device__` variable is a kernel parameter that the library needs.
    pub buffer: Option<Buffer>,
    /// `trait("is_same")`: the compiler computes this variable or alias template.
    pub computed_trait: Option<Trait>,

    // Of a class.
    /// `vector`: it is one of CUDA's vector types.
    pub is_vector: bool,
    /// `wide_integer`: it stands for a 128-bit integer.
    pub is_wide_integer: bool,
    /// `complete("NAME"…)`: it has every public member and operator of the real one, but those
    /// named. `constructor` names the constructors, and `operator` the conversions. Without this
    /// mark or one of the two above, a test for a member that the class lacks is an error.
    pub complete_but: Option<Box<[String]>>,
    /// `host_object`: it has only the size of the one that the host knows.
    pub is_host_object: bool,
    /// `device_object`: a variable of this class at namespace scope is `__device__` unasked.
    pub is_device_object: bool,
    /// `own_layout`: its data is not the real one's, so asking for its size, its alignment or a
    /// trait that follows from them is an error.
    pub has_own_layout: bool,
    /// `nontrivial`: the traits deny that it is trivially copyable, as they do of CUDA's.
    pub seems_nontrivial: bool,
    /// `nonstandard_layout`: they deny that it has a standard layout, as they do of the real one.
    pub seems_nonstandard: bool,

    /// `unsupported("what", "way round")`: using the function, class or variable is an error.
    pub unsupported: Option<Box<Unsupported>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unsupported {
    pub what: String,
    pub way_round: String,
}

named! {
    /// The built-in variables that tell where a thread stands.
    pub enum WorkItem {
        ThreadIdx = "threadIdx",
        BlockIdx = "blockIdx",
        BlockDim = "blockDim",
        GridDim = "gridDim",
    }
}

named! {
    /// The buffers that the library needs of a host, by the names that hosts know.
    pub enum Buffer {
        Assertions = "assertions",
        Printf = "printf_buffer",
        Grid = "grid",
    }
}

/// For the builtins that passes make.
impl Marks {
    /// This function or expression of OpenCL C.
    pub fn opencl(template: &str) -> Self {
        Self { opencl: Some(Template::new(template)), ..Self::default() }
    }

    /// The function or macro that a snippet defines under its own name.
    pub fn helper(snippet: &'static Snippet) -> Self {
        Self::opencl(snippet.name).needing(snippet)
    }

    pub fn needing(mut self, snippet: &'static Snippet) -> Self {
        self.support.push(snippet);
        self
    }

    pub fn pure(self) -> Self {
        Self { is_pure: true, ..self }
    }

    pub fn doing(self, intrinsic: Intrinsic) -> Self {
        Self { intrinsic: Some(intrinsic), ..self }
    }
}

impl Marks {
    /// Whether the function needs no body: it is OpenCL C, or a pass replaces it.
    pub fn is_builtin(&self) -> bool {
        self.opencl.is_some() || self.intrinsic.is_some_and(Intrinsic::is_replaced_by_a_pass)
    }

    /// Whether passes look for calls of the function, so that its body cannot take their place.
    pub fn must_stay_a_call(&self) -> bool {
        self.stops_thread || self.has_system_scope || self.shuffle.is_some()
    }

    /// The function of OpenCL C that it is, if the compiler knows that one.
    pub fn standard(&self) -> Option<Standard> {
        match self.opencl {
            Some(Template::Standard(function)) => Some(function),
            _ => None,
        }
    }

    /// Whether it computes with its `float` operands, and does more than look at their bits.
    pub fn heeds_denormals(&self) -> bool {
        self.flushes || self.keeps_denormals
    }

    pub fn atomic(&self) -> Option<Atomic> {
        match self.intrinsic {
            Some(Intrinsic::Atomic(operation)) => Some(operation),
            _ => None,
        }
    }

    pub fn collective(&self) -> Option<Collective> {
        match self.intrinsic {
            Some(Intrinsic::Collective(kind)) => Some(kind),
            _ => None,
        }
    }
}
