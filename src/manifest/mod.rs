//! What a host needs to know to build and launch the translated kernels.

use serde::{Deserialize, Serialize};

use crate::settings::Target;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub target: Target,
    /// For `clBuildProgram`, on every device.
    pub build_options: Vec<String>,
    /// To add where the device reports `CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT`.
    pub exact_division_option: Option<String>,
    pub kernels: Vec<Kernel>,
    /// The variables that the host allocates, initialises and passes to kernels.
    pub variables: Vec<Variable>,
    pub structs: Vec<Struct>,
}

impl Manifest {
    /// The manifest as `--manifest` writes it.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// In the OpenCL C.
    pub name: String,
    /// In the CUDA: `image::blur<float, 256>`.
    pub source_name: String,
    pub parameters: Vec<Parameter>,
    /// Static `__local` memory, with any warp scratch.
    pub local_bytes: u64,
    /// The most work-items in a group, from `__launch_bounds__` or the size of the warp scratch.
    pub max_block: Option<u32>,
    pub extensions: Vec<String>,
    pub capabilities: Vec<Capability>,
    /// The indices of the caller's requests that name it.
    #[serde(skip)]
    pub requests: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    /// It follows addresses that it loads from memory or makes from integers.
    SharedVirtualMemory,
    /// On PoCL it needs `POCL_WORK_GROUP_METHOD=cbs`.
    PoclCbs,
    /// It prints.
    Printf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(flatten)]
    pub kind: ParameterKind,
    #[serde(rename = "type")]
    pub ty: Type,
    /// The size of the argument in CUDA; 8 for a pointer.
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ParameterKind {
    /// One of the CUDA kernel's own, passed as its bytes.
    Value,
    /// One of the CUDA kernel's own that is a pointer.
    Buffer,
    /// The pointer at this byte offset of the parameter at this index.
    MemberPointer { parameter: usize, offset: u64 },
    /// All of `extern __shared__`.
    DynamicShared,
    /// The buffer of the manifest's variable at this index.
    Variable { variable: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub source_name: String,
    pub kind: VariableKind,
    #[serde(rename = "type")]
    pub ty: Type,
    pub size: u64,
    pub alignment: u64,
    /// Its first bytes in hexadecimal; the rest are zero.
    pub initial_bytes: String,
    pub addresses: Vec<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VariableKind {
    Device,
    Managed,
    Constant,
    /// A texture reference, which holds the address of a texture's description.
    Texture,
    /// Where a failed `assert` or a `__trap` leaves its report.
    Assertions,
}

/// At `offset` in a variable stands the address of `variable`, plus `addend` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub offset: u64,
    pub variable: usize,
    pub addend: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    Void,
    /// `bool`, or an arithmetic type by its name in OpenCL C.
    Scalar {
        name: String,
    },
    Pointer {
        to: Box<Type>,
        is_const: bool,
    },
    Array {
        of: Box<Type>,
        length: u64,
    },
    /// One of the manifest's structs. CUDA's vector types are among them.
    Struct {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Struct {
    pub name: String,
    pub is_union: bool,
    pub size: u64,
    pub alignment: u64,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub offset: u64,
}
