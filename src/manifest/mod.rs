//! What a host needs to know to build and launch the translated kernels: the one plan that the
//! bindings and the runtime follow.
//!
//! The JSON of `--manifest` is these types, serialised. Sizes and offsets are in bytes, and equal
//! CUDA's.
//!
//! ```
//! use cu2cl::manifest::ParameterKind;
//!
//! let cuda = "__global__ void copy(int* out) { extern __shared__ int tile[]; *out = tile[0]; }";
//! let manifest = cu2cl::Translator::new().translate_source("copy.cu", cuda)?.manifest;
//! let kinds: Vec<_> = manifest.kernels[0].parameters.iter().map(|it| it.kind.clone()).collect();
//! assert_eq!(kinds, [ParameterKind::Buffer, ParameterKind::DynamicShared]);
//! # Ok::<(), cu2cl::Error>(())
//! ```

mod driver;
mod forms;
mod hidden;

pub(crate) use driver::Notice;
pub use driver::{BuildOption, Condition, EnvironmentVariable, Requirement, Subject, Test};
pub use forms::{BlockShape, Resumable};
pub use hidden::{Cause, Lifetime, MessagePart, Step};
use serde::{Deserialize, Serialize};

use crate::settings::Target;

/// Grows when a reader of the earlier format would misread the new one. New fields leave it as is.
pub const FORMAT_VERSION: u32 = 1;

/// The interface of one translated file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// [`FORMAT_VERSION`] when it was written.
    pub format_version: u32,
    /// The devices that the OpenCL C is for.
    pub target: Target,
    /// All the options for `clBuildProgram`, each with the devices that it is for.
    #[serde(default)]
    pub options: Vec<BuildOption>,
    /// For a host that does not read `options`: those that every device takes.
    pub build_options: Vec<String>,
    /// For such a host to add where the device reports `CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT`.
    pub exact_division_option: Option<String>,
    /// In the order of the source.
    pub kernels: Vec<Kernel>,
    /// The variables that the host allocates, initialises and passes to kernels.
    pub variables: Vec<Variable>,
    /// The layouts that parameters and variables name.
    pub structs: Vec<Struct>,
    /// The index of the variable that each of the host's requests named.
    #[serde(skip)]
    pub(crate) requested_variables: Vec<Option<usize>>,
}

impl Manifest {
    /// The manifest as `--manifest` writes it.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a manifest is plain data") + "\n"
    }
}

/// One `__kernel` function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    /// In the OpenCL C.
    pub name: String,
    /// In the CUDA: `image::blur<float, 256>`.
    pub source_name: String,
    /// The CUDA kernel's own, and then those that the translation adds.
    pub parameters: Vec<Parameter>,
    /// Static `__local` memory, with any warp scratch.
    pub local_bytes: u64,
    /// The most that PoCL, which has plenty of such memory, adds to `local_bytes`.
    #[serde(default)]
    pub extra_cpu_local_bytes: u64,
    /// The most work-items in a group, from `__launch_bounds__` or the size of the warp scratch.
    pub max_block: Option<u32>,
    /// The host must launch no other blocks.
    #[serde(default)]
    pub block_shape: BlockShape,
    /// The parameters, by index, of which no two may lead into one buffer, or a loop could wait for ever.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distinct_parameters: Vec<usize>,
    /// It is launched in another way, if its threads are resumable.
    #[serde(default)]
    pub resumable: Option<Resumable>,
    /// On a device that lacks one of these, the program builds without this kernel.
    pub extensions: Vec<String>,
    /// What else it needs of the device or the host.
    pub capabilities: Vec<Capability>,
    /// A host must not launch it on a device that fails one of these.
    #[serde(default)]
    pub requirements: Vec<Requirement>,
    /// A host must not launch it unless these are set.
    #[serde(default)]
    pub environment: Vec<EnvironmentVariable>,
    /// The size of the author's static `__shared__` variables, wherever they now lie.
    #[serde(skip)]
    pub(crate) shared_bytes: u64,
    /// The indices of the caller's requests that name it.
    #[serde(skip)]
    pub(crate) requests: Vec<usize>,
    /// What it does to memory that it reaches by other addresses than its arguments.
    #[serde(skip)]
    pub(crate) loaded_access: Access,
    /// It heeds `CU2CL_TEXTURE_SETTINGS`. Known only in a whole program.
    #[serde(skip)]
    pub(crate) samples_textures: bool,
    /// A device that fails one of these runs a form that makes up for it in software.
    #[serde(skip)]
    pub(crate) slow_without: Vec<Notice>,
    /// For `extensions`, and for doubles that it can compute in software.
    #[serde(skip)]
    pub(crate) extension_uses: Vec<ExtensionUse>,
}

impl Kernel {
    /// The first place where it computes with doubles in software, on a device that has none.
    pub(crate) fn software_doubles(&self) -> Option<&str> {
        let spared = self.extension_uses.iter().find(|it| !self.extensions.contains(&it.extension));
        spared.map(|it| it.place.as_str())
    }
}

/// The first call by which a kernel uses an extension.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExtensionUse {
    pub extension: String,
    pub function: String,
    /// A file's name and a line.
    pub place: String,
}

/// What a kernel may do to some memory besides reading it. Known only in a whole program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub is_written: bool,
    /// It may wait there for someone else's write.
    pub may_poll: bool,
    /// It may write there for someone who reads before the kernel ends.
    pub may_signal: bool,
    /// See [`Kernel::distinct_parameters`]. This is known in any translation.
    pub needs_own_buffer: bool,
}

/// A kernel's need that is not an OpenCL extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Capability {
    /// It follows addresses that it loads from memory or makes from integers.
    SharedVirtualMemory,
    /// On PoCL it needs `POCL_WORK_GROUP_METHOD=cbs`, as [`Kernel::environment`] says.
    PoclCbs,
    /// It prints.
    Printf,
    /// All its work-groups must be on the device at once.
    ResidentGrid,
    /// It has [`Kernel::distinct_parameters`].
    DistinctBuffers,
}

/// One argument for `clSetKernelArg`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// As the CUDA has it, or the name of what an added parameter stands for.
    pub name: String,
    /// What the host passes.
    #[serde(flatten)]
    pub kind: ParameterKind,
    /// Its type in CUDA.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The size of the argument in CUDA; 8 for a pointer.
    pub size: u64,
    /// What the kernel does to the memory that it points to.
    #[serde(skip)]
    pub(crate) access: Access,
    /// It is a value that our runtime passes in a buffer.
    #[serde(skip)]
    pub(crate) is_in_buffer: bool,
}

/// What the host passes for a [`Parameter`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParameterKind {
    /// One of the CUDA kernel's own, passed as its bytes.
    Value,
    /// One of the CUDA kernel's own that is a pointer.
    Buffer,
    /// The pointer at this byte offset of the parameter at this index.
    MemberPointer {
        /// An index into the kernel's parameters.
        parameter: usize,
        /// From the start of that parameter.
        offset: u64,
    },
    /// All of `extern __shared__`.
    DynamicShared,
    /// The buffer of a kernel with [`Resumable`] threads.
    State,
    /// The buffer of the manifest's variable at this index.
    Variable {
        /// An index into [`Manifest::variables`].
        variable: usize,
    },
}

/// A buffer that the host makes: for a variable of the CUDA, or a hidden one that the translation
/// adds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variable {
    /// In the OpenCL C.
    pub name: String,
    /// In the CUDA, with its namespace.
    pub source_name: String,
    /// What it is in CUDA.
    pub kind: VariableKind,
    /// Its type in CUDA.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The size of its buffer.
    pub size: u64,
    /// What the buffer's address must be a multiple of.
    pub alignment: u64,
    /// Its first bytes in hexadecimal; the rest are zero.
    pub initial_bytes: String,
    /// Its value stands in the OpenCL C, so no kernel would see what a host writes to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_read_only: bool,
    /// What the host writes over the initial bytes.
    pub addresses: Vec<Address>,
    /// How long its buffer serves.
    #[serde(default)]
    pub lifetime: Lifetime,
    /// What the host does with it after each launch that takes it.
    #[serde(default)]
    pub after_launch: Vec<Step>,
}

impl Variable {
    /// The bytes that [`initial_bytes`](Self::initial_bytes) spells.
    ///
    /// # Panics
    ///
    /// If that is not hexadecimal, as it is in every manifest that cu2cl writes.
    pub fn first_bytes(&self) -> Vec<u8> {
        let digits = &self.initial_bytes;
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).expect("it is hexadecimal");
        (0..digits.len()).step_by(2).map(byte).collect()
    }
}

/// What a [`Variable`] is in CUDA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VariableKind {
    /// `__device__`, or a static local.
    Device,
    /// `__managed__`.
    Managed,
    /// `__constant__`.
    Constant,
    /// A texture reference, which holds the address of a texture's description.
    Texture,
    /// Where a failed `assert` or a `__trap` leaves its report.
    Assertions,
    /// What the blocks of a cooperative launch share.
    Grid,
    /// Where `printf` leaves its output in a whole program. No written manifest has one.
    #[doc(hidden)]
    PrintfBuffer,
}

/// At `offset` in a variable stands the address of `variable`, plus `addend` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Address {
    /// From the start of the variable that holds the address.
    pub offset: u64,
    /// An index into [`Manifest::variables`].
    pub variable: usize,
    /// What is added to the address of that variable.
    pub addend: i64,
}

/// A type, as far as a host needs it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Type {
    /// What a `void*` points to.
    Void,
    /// `bool`, or an arithmetic type by its name in OpenCL C.
    Scalar {
        /// Its name.
        name: String,
    },
    /// An address of 64 bits.
    Pointer {
        /// What it points to.
        to: Box<Type>,
        /// Whether what it points to is `const`.
        is_const: bool,
    },
    /// An array of known length.
    Array {
        /// The type of each element.
        of: Box<Type>,
        /// How many elements it has.
        length: u64,
    },
    /// One of the manifest's structs. CUDA's vector types are among them.
    Struct {
        /// Its name.
        name: String,
    },
}

/// The layout of a struct, class or union.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Struct {
    /// What [`Type::Struct`] calls it.
    pub name: String,
    /// Whether its fields overlap.
    pub is_union: bool,
    /// With its padding. An empty struct has one byte.
    pub size: u64,
    /// What its address must be a multiple of.
    pub alignment: u64,
    /// In the order of their offsets.
    pub fields: Vec<Field>,
}

/// A member of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// From the start of the struct.
    pub offset: u64,
}
