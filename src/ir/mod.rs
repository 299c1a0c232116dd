//! The intermediate form: a typed tree of C with structured control flow, names and comments.
//!
//! - There are no references, classes, bit-fields, enumerations or function pointers.
//! - Every conversion is a `Cast` or a `Decay`; the printer drops those that OpenCL C implies.
//!   Operands already have their operation's type, and conditions and comparisons are `bool`.
//! - Evaluation follows C's rules. Where C++ fixes more, lowering has spelled out the order.
//! - Lvalues are `Local`, `Global`, `String`, `Dereference`, `Index` and a `Member` of an lvalue.
//!   Using one as an operand reads it.
//! - Names may clash or be no identifiers until the `names` pass.
//! - Every statement and expression has a [`NodeId`], by which analyses key their facts.
//! - Only what [`Module::roots`] reach is printed, so passes leave dead entries in the arenas.

pub mod build;
mod constants;
mod extensions;
mod handles;
#[cfg(feature = "cli")]
mod print;
pub mod ptx;
mod queries;
mod reach;
mod support;
mod tree;
mod types;
mod validate;
mod visit;

use la_arena::{Arena, Idx};

use crate::manifest::BlockShape;
pub use crate::marks::{Marks, WorkItem};
pub use crate::operators::{BinaryOp, LoopForm, UnaryOp};
use crate::source::Span;
pub use extensions::{Extensions, Use};
pub use handles::{NodeId, NodeMap};
pub use queries::{ends_in_jump, has_effects};
pub use reach::{Item, Reach, post_order};
pub(crate) use support::snippet;
pub use support::{SnippetInstance, snippet_named, words};
pub use tree::*;
pub use types::*;
pub use validate::Spaces;

pub type AliasId = Idx<Alias>;
pub type BuiltinId = Idx<Builtin>;
pub type ConstantId = Idx<Constant>;
pub type FunctionId = Idx<Function>;
pub type GlobalId = Idx<Global>;
pub type LocalId = Idx<Variable>;
pub type StructId = Idx<Struct>;

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub aliases: Arena<Alias>,
    pub builtins: Arena<Builtin>,
    pub constants: Arena<Constant>,
    pub functions: Arena<Function>,
    pub globals: Arena<Global>,
    pub structs: Arena<Struct>,
    /// The kernels in source order, or the device functions of a file that has no kernel.
    pub roots: Vec<FunctionId>,
    /// The variable that each of the host's requests named.
    pub requested_variables: Vec<Option<GlobalId>>,
    /// The integer macros and constant variables that lowering has not guarded, with their values.
    pub editable_macros: Vec<(ConstantId, i128)>,
    /// In order of definition.
    pub abbreviations: Vec<Abbreviation>,
    /// That of the user's file, without its folder.
    pub file_name: String,
    /// The comments that open the user's file.
    pub comments: Comments,
    /// For devices without doubles: a copy with the same ids, whose roots are those that need
    /// doubles here and none there.
    pub without_doubles: Option<Box<Module>>,
    /// For devices without denormal floats: a copy of all of the above, with the same ids.
    pub without_denormals: Option<Box<Module>>,
}

/// The macro by which a host says that a device needs no [`Module::without_denormals`].
pub const HAS_DENORMALS: &str = "CU2CL_HAS_DENORMALS";

/// The author's comments around a statement or declaration, each with its `//` or `/* */`.
#[derive(Clone, Debug, Default)]
pub struct Comments {
    /// On the lines above. An empty text is a blank line.
    pub before: Vec<String>,
    /// At the end of the line; of the first line, for a statement that has a block.
    pub after: Option<String>,
}

/// Where a declaration at file scope comes from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// As C++ would write it: `image::blur<float, 256>`.
    pub source_name: String,
    pub span: Span,
    /// Its rank in the source, which the output follows as far as C allows.
    pub position: u32,
    pub is_library: bool,
    /// Of a variable: something besides device code spells its name.
    pub is_named_by_host: bool,
    pub comments: Comments,
    pub marks: Marks,
}

/// A function of the library that only computes with the built-in indices. Its calls are replaced by
/// its value until the `tidy` pass.
#[derive(Clone, Debug)]
pub struct Abbreviation {
    pub name: String,
    pub origin: Origin,
    pub value: Expr,
}

/// A typedef of an arithmetic type.
#[derive(Clone, Debug)]
pub struct Alias {
    pub name: String,
    pub scalar: Scalar,
    pub origin: Origin,
}

/// A name for a scalar that is known at compile time.
#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub kind: ConstantKind,
    /// Built from literals, operators, casts and other constants.
    pub value: Expr,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantKind {
    /// The user's `#define`. If translation relied on its value, that is given: editing it in the
    /// output must then be an error.
    Macro { pinned: Option<i128> },
    /// Enumerators of one enumeration share a number.
    Enumerator { group: u32 },
    /// A `const` or `constexpr` variable.
    Variable,
    /// An integer one on whose value translation relied. Editing it in the output must be an error.
    Guarded(i128),
    /// A template's argument, which fits an `int`. The one function that uses it declares it, and
    /// editing it in the output must be an error.
    Argument,
    /// A macro that OpenCL C defines too, with the same type and value, such as `INT_MAX`.
    Predefined,
}

/// A function of the device library that has no body: OpenCL C text, or work for a pass.
#[derive(Clone, Debug)]
pub struct Builtin {
    /// Its name in CUDA.
    pub name: String,
    pub marks: Marks,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub origin: Origin,
    pub result: Type,
    pub result_alias: Option<AliasId>,
    pub parameters: Vec<LocalId>,
    pub locals: Arena<Variable>,
    pub body: Block,
    pub is_force_inline: bool,
    pub is_no_inline: bool,
    /// It or a callee has barriers in a loop that PoCL 3.1 gets right only if it is not optimised.
    pub is_kept_as_written: bool,
    /// It jumps backwards in a loop that may go on until another thread does something.
    pub has_waiting_gotos: bool,
    pub kernel: Option<Kernel>,
}

impl Function {
    pub fn resumable(&self) -> Option<&Resumable> {
        self.kernel.as_ref()?.resumable.as_ref()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// The most threads in a block, and the least blocks on a multiprocessor.
    pub launch_bounds: Option<(u32, Option<u32>)>,
    /// The indices of the caller's requests that name it.
    pub requests: Vec<usize>,
    /// The most threads that its warp scratch has room for, if it has any.
    pub scratch_threads: Option<u32>,
    /// Its lanes work together, on sub-groups where a device has them.
    pub uses_warps: bool,
    /// The size of the scratch that only a CPU needs.
    pub extra_cpu_local_bytes: u64,
    /// It has barriers, for which PoCL 6 and later need their method `cbs`.
    pub needs_pocl_cbs: bool,
    /// The blocks for which its flags are exact.
    pub block_shape: BlockShape,
    pub resumable: Option<Resumable>,
}

impl Kernel {
    /// The most work-items in its groups, if its author has promised fewer than CUDA allows.
    pub fn largest_group(&self) -> Option<u32> {
        let bound = self.launch_bounds.map(|(threads, _)| threads);
        bound.filter(|threads| (1..1024).contains(threads))
    }
}

/// Of a kernel whose threads are state machines, which a scheduler runs.
#[derive(Clone, Debug, Default)]
pub struct Resumable {
    pub reason: Reason,
    /// Where the reason is.
    pub span: Span,
    /// A block may wait for something outside it, and must then make way for others.
    pub may_park: bool,
    /// It has a barrier of the whole grid.
    pub needs_all_blocks: bool,
    /// How many of its parameters are the CUDA kernel's.
    pub own_parameters: usize,
    /// The kernel's variable of that name, and then what it keeps for each block and thread.
    pub scheduler: Option<LocalId>,
    pub block_bytes: u64,
    pub thread_bytes: u64,
}

/// Why a kernel's threads are resumable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reason {
    #[default]
    Requested,
    /// An operation that work-groups do not have.
    Operation,
    /// A loop that may go on until another thread does something.
    Wait,
    /// A condition that may part threads, which then come to a barrier at different places.
    DivergentBarrier,
    /// The same for the lanes of a warp, and a warp operation.
    DivergentLanes,
    /// One that leads backwards or into a block, among collectives that need flags.
    Goto,
    /// The proof that flags would do is too long.
    Size,
}

impl Reason {
    /// It ends the sentence "Its threads are resumable, because".
    pub fn text(self) -> &'static str {
        match self {
            Self::Requested => "that was asked for",
            Self::Operation => "OpenCL has no such barrier",
            Self::Wait => "a loop may wait for another thread",
            Self::DivergentBarrier => "a barrier may wait for threads that took another branch",
            Self::DivergentLanes => {
                "lanes that take different branches may meet at a warp operation"
            }
            Self::Goto => "a `goto` leads backwards or into a block, and threads may diverge",
            Self::Size => "threads may diverge, and there is too much code to prove that harmless",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// Where it lives. A kernel's outermost variables can be local. Until the `frames` pass, those
    /// that stay where they are while a thread is suspended are global.
    pub space: Space,
    /// Until that pass: it is private, and part of its thread's frame.
    pub is_saved: bool,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    /// Its value, if it is printed as an enumerator. Editing that must be an error.
    pub enumerated: Option<i128>,
    /// Where it exceeds the type's.
    pub alignment: Option<u64>,
    /// The name for the arithmetic type that `ty` is built on.
    pub alias: Option<AliasId>,
    /// How the outermost array bounds were written, outermost first: constant expressions of C.
    pub bounds: Vec<Option<Expr>>,
    pub span: Span,
}

/// A variable of CUDA that is not automatic. Passes turn each into a parameter, a kernel's
/// `__local` variable, or a `Storage::Frozen` one, which alone is printed at file scope.
#[derive(Clone, Debug)]
pub struct Global {
    pub variable: Variable,
    pub storage: Storage,
    /// Literals, constants and addresses, under `Composite`, `Union`, casts and operators. Without
    /// one it is zero, unless it is shared.
    pub initializer: Option<Expr>,
    /// What the initializer comes to, unless that is all zero.
    pub image: Option<Image>,
    /// The file has `main`, and no host token or string spells the variable's name.
    pub is_unknown_to_host: bool,
    pub origin: Origin,
}

/// A variable's first bytes.
#[derive(Clone, Debug, Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// At each offset stands the address of a variable, plus so many bytes.
    pub addresses: Vec<(u64, GlobalId, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Device,
    Managed,
    Constant,
    /// Nothing can write it: a program-scope `__constant`.
    Frozen,
    Shared,
    ExternShared,
}

impl Storage {
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Shared | Self::ExternShared)
    }
}
