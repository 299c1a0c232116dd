//! The checked program: concrete classes, functions and variables, with no template left.
//!
//! The arenas also hold what was only looked at. What [`CheckedProgram::roots`] reach is complete.

use std::rc::Rc;

use la_arena::{Arena, Idx};
use rustc_hash::FxHashSet;

use super::tree::{Body, Expr};
use super::types::{Scalar, Type, TypeKind, Types};
pub use crate::marks::Marks;
use crate::preprocess::TokenRange;
use crate::sema::cuda::requests::Layouts;

pub type ClassId = Idx<Class>;
pub type EnumId = Idx<Enum>;
pub type FunctionId = Idx<Function>;
pub type GlobalId = Idx<Global>;
pub type LocalId = Idx<Local>;

#[derive(Default)]
pub struct CheckedProgram {
    pub types: Types,
    pub classes: Arena<Class>,
    pub enums: Arena<Enum>,
    pub functions: Arena<Function>,
    pub globals: Arena<Global>,
    /// The parameters and automatic variables of all functions.
    pub locals: Arena<Local>,
    /// The kernels to translate, or the device functions of a file that has no kernel.
    pub roots: Vec<FunctionId>,
    /// The kernel that each of the caller's requests named, if it is among the roots.
    pub requested: Vec<Option<FunctionId>>,
    /// The variable that each of the host's requests named, if it could be checked.
    pub requested_variables: Vec<Option<GlobalId>>,
    /// What the host must agree with, in a whole program.
    pub layouts: Layouts,
    /// Tells this file from the others of a whole program, and is otherwise zero.
    pub identity: u32,
    /// The user's `__device__` and `__constant__` variables that could be checked, whether or not
    /// a kernel uses them: a host may still read and write them.
    pub device_variables: Vec<GlobalId>,
    /// Source whose value decided something at compile time, so that the macros in it are fixed.
    pub evaluated: Vec<TokenRange>,
    /// The tokens that name a template's parameter, each with the values that it had there.
    pub template_parameters: FxHashSet<(u32, i128)>,
}

impl CheckedProgram {
    /// The size and alignment of a complete type. A reference is a pointer.
    pub fn size_and_alignment(&self, ty: Type) -> (u64, u64) {
        match *self.types.kind(ty) {
            TypeKind::Class(class) => (self.classes[class].size, self.classes[class].alignment),
            TypeKind::Array(element, length) => {
                let (size, alignment) = self.size_and_alignment(element);
                (size.saturating_mul(length.unwrap_or(0)), alignment)
            }
            TypeKind::Void | TypeKind::Function(_) => (1, 1),
            _ => self.arithmetic(ty).map_or((8, 8), |scalar| (scalar.size(), scalar.size())),
        }
    }

    /// An arithmetic type itself, or an enumeration's underlying type.
    pub fn arithmetic(&self, ty: Type) -> Option<Scalar> {
        match *self.types.kind(ty) {
            TypeKind::Enum(id) => Some(self.enums[id].underlying),
            _ => self.types.scalar(ty),
        }
    }
}

/// What something is called.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// The namespaces, classes and functions around it, outermost first, each an identifier that
    /// includes its template arguments, as `Vec_float_3`. Unnamed and inline namespaces are left out.
    pub scopes: Vec<String>,
    /// An identifier; `operator+`; `operator float`; `constructor`; `destructor`; `lambda` for a
    /// closure's class; empty for what has no name.
    pub name: String,
    /// The template arguments, each fit to be part of an identifier: `float`, `256`, `int_ptr`.
    pub arguments: Vec<String>,
    /// For each of them, the type that it is.
    pub argument_types: Vec<Option<Type>>,
    /// How many of the last have been left to their defaults somewhere.
    pub defaults: usize,
    /// The nearest class or function around it.
    pub parent: Option<Parent>,
    /// As C++ would write it: `image::blur<float, 256>`.
    pub source: String,
    /// It, or a class or function around it, is an instance of a template.
    pub is_in_instance: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    Class(ClassId),
    Function(FunctionId),
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub naming: Naming,
    /// Of a template's instance: the shortest typedef for it that is in use, at namespace scope.
    pub alias: Option<Naming>,
    pub is_union: bool,
    /// It is the class of a lambda.
    pub is_closure: bool,
    pub bases: Vec<Base>,
    pub fields: Vec<Field>,
    pub size: u64,
    pub alignment: u64,
    /// The size without the tail padding that a derived class may fill; zero for an empty class.
    pub data_size: u64,
    /// The user's destructor. After it, fields and then bases are destroyed, last first.
    pub destructor: Option<FunctionId>,
    /// It, a base or a field has a destructor.
    pub needs_destruction: bool,
    /// Its bytes may be moved: no destructor and no copy or move constructor of the user's runs.
    pub is_trivially_copyable: bool,
    pub marks: Marks,
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub class: ClassId,
    pub offset: u64,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an anonymous struct or union. Unnamed bit-fields are not listed.
    pub name: String,
    pub ty: Type,
    /// In bytes; for a bit-field, of the byte that holds its lowest bit.
    pub offset: u64,
    /// A bit-field's lowest bit within that byte, and its width.
    pub bits: Option<(u32, u32)>,
    pub spelling: Spelling,
    pub at: TokenRange,
}

/// How a declaration wrote its type, as far as the output can follow.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// The user's typedef, outside any template or function, of an arithmetic type, that the type
    /// is built on; and that typedef's declaration.
    pub alias: Option<(String, TokenRange)>,
    /// The outermost array bounds, outermost first.
    pub bounds: Vec<Option<Expr>>,
    pub is_restrict: bool,
    /// From `alignas` or `__align__`.
    pub alignment: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub naming: Naming,
    pub is_scoped: bool,
    pub underlying: Scalar,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: String,
    pub value: i128,
    pub at: TokenRange,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub naming: Naming,
    /// A [`TypeKind::Function`] without `noexcept`, as is that of a pointer that is called. A
    /// constructor and a destructor return `void`.
    pub ty: Type,
    /// What `this` points to, in a function that has it.
    pub this: Option<Type>,
    pub kind: FunctionKind,
    /// Other functions of its scope have its name, so a kernel's name needs its parameter types.
    pub is_overloaded: bool,
    pub is_constexpr: bool,
    pub is_force_inline: bool,
    pub is_no_inline: bool,
    /// The most threads in a block, and the least blocks on a multiprocessor.
    pub launch_bounds: Option<(u32, Option<u32>)>,
    pub marks: Marks,
    /// Missing from a builtin, which has an `opencl` or `intrinsic` mark.
    pub body: Option<Rc<Body>>,
    /// The definition, from its `template` header on, or else the first declaration.
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Kernel,
    Plain,
    Constructor,
    Destructor,
}

/// A variable that is not automatic: at namespace scope, a static member or local, or `__shared__`.
#[derive(Clone, Debug)]
pub struct Global {
    pub naming: Naming,
    pub ty: Type,
    pub storage: Storage,
    pub spelling: Spelling,
    /// As written.
    pub initializer: Option<Expr>,
    /// The initializer in constant form. Without one the variable is zero, unless it is shared.
    pub value: Option<Expr>,
    /// The function that declares it.
    pub owner: Option<FunctionId>,
    pub marks: Marks,
    /// Its whole declaration.
    pub at: TokenRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// `__device__`, a static local that is not constant, or a texture reference.
    Device,
    Managed,
    Constant,
    Shared,
    ExternShared,
    /// `const` or `constexpr` with no CUDA qualifier: its value is known and nothing can change it.
    Literal,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// Empty for an unnamed parameter.
    pub name: String,
    pub ty: Type,
    pub spelling: Spelling,
    /// The constant form of a `constexpr` variable, or of a `const` integer with a constant value.
    pub value: Option<Expr>,
    pub at: TokenRange,
}
