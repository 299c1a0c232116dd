//! The types of OpenCL C, with CUDA's layout.

use std::rc::Rc;

use super::{Comments, Module, Origin, StructId, Variable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Void,
    Scalar(Scalar),
    Pointer(Rc<Pointer>),
    /// The length is zero for `extern __shared__ T a[]` and a flexible member.
    Array(Rc<Type>, u64),
    Struct(StructId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
}

/// A pointer. All but `pointee` describe the memory that it points to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Type,
    pub space: Space,
    pub is_const: bool,
    pub is_volatile: bool,
    /// Accesses through it may touch objects of other types.
    pub may_alias: bool,
}

/// Before address spaces are inferred, every pointer says `Private`, which means nothing yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    #[default]
    Private,
    Global,
    Local,
    Constant,
}

/// A struct or union. Offsets, size and alignment are CUDA's; the printer adds what it takes for
/// OpenCL C to agree. It may have no fields. CUDA's vector types have a `vector` mark.
#[derive(Clone, Debug, Default)]
pub struct Struct {
    pub name: String,
    /// Its name in the manifest, which depends on no other struct.
    pub host_name: String,
    pub is_union: bool,
    /// It is the type of a member, and neither is printed with a name.
    pub is_anonymous: bool,
    /// In order of offset. In a struct they do not overlap.
    pub fields: Vec<Field>,
    pub size: u64,
    pub alignment: u64,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub variable: Variable,
    pub offset: u64,
    pub comments: Comments,
}

impl Scalar {
    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::UChar => 1,
            Self::Short | Self::UShort => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_signed(self) -> bool {
        !matches!(self, Self::Bool | Self::UChar | Self::UShort | Self::UInt | Self::ULong)
    }

    /// Whether it is an integer type or `bool`, and has this value.
    pub fn contains(self, value: i128) -> bool {
        let bits = 8 * self.size();
        match self {
            Self::Float | Self::Double => false,
            Self::Bool => (0..2).contains(&value),
            _ if self.is_signed() => (-1 << (bits - 1)..1 << (bits - 1)).contains(&value),
            _ => (0..1 << bits).contains(&value),
        }
    }

    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        [
            "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float",
            "double",
        ][self as usize]
    }
}

impl Space {
    /// Its name in OpenCL C, without underscores.
    pub fn name(self) -> &'static str {
        ["private", "global", "local", "constant"][self as usize]
    }
}

impl Struct {
    /// Whether it is one of CUDA's vector types that OpenCL has too.
    pub fn has_opencl_twin(&self) -> bool {
        self.origin.marks.is_vector
            && self.size == self.alignment
            && matches!(self.fields.len(), 2 | 4)
    }

    /// Whether OpenCL C or a snippet has this type under its name.
    pub fn is_predefined(&self) -> bool {
        self.origin.marks.opencl.is_some()
    }
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const INT: Self = Self::Scalar(Scalar::Int);
    pub const UINT: Self = Self::Scalar(Scalar::UInt);
    pub const LONG: Self = Self::Scalar(Scalar::Long);
    pub const ULONG: Self = Self::Scalar(Scalar::ULong);
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    pub const DOUBLE: Self = Self::Scalar(Scalar::Double);

    pub fn pointer_to(pointee: Type, space: Space) -> Self {
        Self::Pointer(Rc::new(Pointer { pointee, space, ..Pointer::default() }))
    }

    pub fn as_pointer(&self) -> Option<&Pointer> {
        if let Self::Pointer(pointer) = self { Some(pointer) } else { None }
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    pub fn as_struct(&self) -> Option<StructId> {
        if let Self::Struct(id) = self { Some(*id) } else { None }
    }

    /// The innermost element of an array, or the type itself.
    pub fn without_arrays(&self) -> &Type {
        if let Self::Array(element, _) = self { element.without_arrays() } else { self }
    }

    /// Whether it is, holds or points to a pointer that may touch objects of other types.
    pub fn may_alias(&self) -> bool {
        let pointer = self.without_arrays().as_pointer();
        pointer.is_some_and(|pointer| pointer.may_alias || pointer.pointee.may_alias())
    }

    /// What is left when all arrays and pointers are taken off.
    pub fn base(&self) -> &Type {
        match self.without_arrays() {
            Self::Pointer(pointer) => pointer.pointee.base(),
            other => other,
        }
    }
}

impl Module {
    /// The struct that a member of this type is, if it is anonymous.
    pub fn anonymous(&self, ty: &Type) -> Option<StructId> {
        ty.as_struct().filter(|&id| self.structs[id].is_anonymous)
    }

    /// The size and alignment that CUDA gives a type.
    pub fn size_and_alignment(&self, ty: &Type) -> (u64, u64) {
        match ty {
            Type::Void => (1, 1),
            Type::Scalar(scalar) => (scalar.size(), scalar.size()),
            Type::Pointer(_) => (8, 8),
            Type::Array(element, length) => {
                let (size, alignment) = self.size_and_alignment(element);
                (size * length, alignment)
            }
            Type::Struct(id) => (self.structs[*id].size, self.structs[*id].alignment),
        }
    }
}
