//! C++'s types, interned so that equal types are equal values.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::program::{ClassId, EnumId};

/// A type with its own qualifiers. An array's qualifiers are on the array, never its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    id: u32,
    pub is_const: bool,
    pub is_volatile: bool,
    /// nvcc treats `__restrict__` on a pointer or a reference as a third qualifier.
    pub is_restrict: bool,
}

impl Type {
    pub const VOID: Self = Self::at(Scalar::ALL.len());
    pub const NULL_PTR: Self = Self::at(Scalar::ALL.len() + 1);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const LONG: Self = Self::scalar(Scalar::Long);
    pub const LONG_DOUBLE: Self = Self::scalar(Scalar::LongDouble);
    pub const SIZE: Self = Self::scalar(Scalar::ULong);

    const fn at(index: usize) -> Self {
        Self { id: index as u32, is_const: false, is_volatile: false, is_restrict: false }
    }

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::at(scalar as usize)
    }

    pub fn unqualified(self) -> Self {
        Self { is_const: false, is_volatile: false, is_restrict: false, ..self }
    }

    pub fn constant(self) -> Self {
        Self { is_const: true, ..self }
    }

    pub fn restricted_if(self, is_restrict: bool) -> Self {
        Self { is_restrict: self.is_restrict | is_restrict, ..self }
    }

    /// This type with `other`'s qualifiers added.
    pub fn qualified_like(self, other: Self) -> Self {
        Self {
            id: self.id,
            is_const: self.is_const | other.is_const,
            is_volatile: self.is_volatile | other.is_volatile,
            is_restrict: self.is_restrict | other.is_restrict,
        }
    }

    /// Whether it has every qualifier that `other` has.
    pub fn is_as_qualified_as(self, other: Self) -> bool {
        self.qualified_like(other) == self
    }

    /// Whether the types differ at most in their own qualifiers.
    pub fn is(self, other: Self) -> bool {
        self.id == other.id
    }
}

/// The arithmetic types, with the sizes that nvcc gives them on 64-bit Linux. `char` is signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Char,
    SChar,
    UChar,
    Short,
    UShort,
    Char16,
    Char32,
    WChar,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    Float,
    Double,
    /// The device computes it as a `double`. Only values have this type: its objects are refused.
    LongDouble,
}

impl Scalar {
    const ALL: [Self; 18] = {
        use Scalar::*;
        [
            Bool, Char, SChar, UChar, Short, UShort, Char16, Char32, WChar, Int, UInt, Long, ULong,
            LongLong, ULongLong, Float, Double, LongDouble,
        ]
    };

    pub fn size(self) -> u64 {
        use Scalar::*;
        match self {
            Bool | Char | SChar | UChar => 1,
            Short | UShort | Char16 => 2,
            Char32 | WChar | Int | UInt | Float => 4,
            Long | ULong | LongLong | ULongLong | Double | LongDouble => 8,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Self::Float
    }

    pub fn is_signed(self) -> bool {
        use Scalar::*;
        !matches!(self, Bool | UChar | UShort | Char16 | Char32 | UInt | ULong | ULongLong)
    }

    /// The value that an integer has after conversion to this integer type.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - 8 * self.size();
        match self {
            Self::Bool => (value != 0).into(),
            _ if self.is_signed() => value << unused >> unused,
            _ => ((value as u128) << unused >> unused) as i128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    NullPtr,
    Scalar(Scalar),
    Enum(EnumId),
    Class(ClassId),
    Pointer(Type),
    Reference {
        to: Type,
        is_rvalue: bool,
    },
    Array(Type, Option<u64>),
    Function(Rc<FunctionType>),
    /// Occurs only in the patterns that deduction matches, never in a checked body.
    Dependent(Dependent),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dependent {
    /// The template parameter at this index.
    Parameter(u32),
    /// An array whose length is the template parameter at this index.
    Array(Type, u32),
    /// The template parameter at this index, applied to an interned list of arguments.
    Applied(u32, u32),
    /// `pattern...`
    Expansion(Type),
    /// A type from which nothing can be deduced.
    Unknown,
    /// A type that no header that we read declares.
    Undeclared(UndeclaredType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UndeclaredType {
    /// A class of a library, and so none of the types that we have.
    Class,
    /// It may be another name for any type but the user's own.
    Foreign,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    pub qualifiers: FunctionQualifiers,
    pub exceptions: Exceptions,
}

/// What `noexcept` says in a function's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exceptions {
    Possible,
    Never,
    /// In a pattern: the template parameter at this index decides, or none that can be deduced.
    Parameter(u32),
}

/// What follows the parameters in the type that a pointer to a member function points to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionQualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
    pub rvalue_qualifier: Option<bool>,
}

pub struct Types {
    kinds: Vec<TypeKind>,
    ids: FxHashMap<TypeKind, Type>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { kinds: Vec::new(), ids: FxHashMap::default() };
        for kind in
            Scalar::ALL.map(TypeKind::Scalar).into_iter().chain([TypeKind::Void, TypeKind::NullPtr])
        {
            types.intern(kind);
        }
        types
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        *self.ids.entry(kind).or_insert_with_key(|kind| {
            self.kinds.push(kind.clone());
            Type::at(self.kinds.len() - 1)
        })
    }

    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty.id as usize]
    }

    pub fn pointer(&mut self, to: Type) -> Type {
        self.intern(TypeKind::Pointer(to))
    }

    /// A reference to a reference collapses, and under nvcc stays `__restrict__`.
    pub fn reference(&mut self, to: Type, is_rvalue: bool) -> Type {
        match *self.kind(to) {
            TypeKind::Reference { to: referent, is_rvalue: inner } => self
                .intern(TypeKind::Reference { to: referent, is_rvalue: is_rvalue && inner })
                .restricted_if(to.is_restrict),
            _ => self.intern(TypeKind::Reference { to, is_rvalue }),
        }
    }

    pub fn array(&mut self, element: Type, length: Option<u64>) -> Type {
        self.intern(TypeKind::Array(element.unqualified(), length)).qualified_like(element)
    }

    /// The function type `ty`, for an object that is qualified as `this` is.
    pub fn for_object(&mut self, ty: Type, this: Type, rvalue_qualifier: Option<bool>) -> Type {
        let Some(function) = self.function(ty) else { return ty };
        let Type { is_const, is_volatile, .. } = this;
        let qualifiers = FunctionQualifiers { is_const, is_volatile, rvalue_qualifier };
        self.intern(TypeKind::Function(Rc::new(FunctionType { qualifiers, ..(*function).clone() })))
    }

    pub fn with_exceptions(&mut self, ty: Type, exceptions: Exceptions) -> Type {
        let Some(function) = self.function(ty) else { return ty };
        self.intern(TypeKind::Function(Rc::new(FunctionType { exceptions, ..(*function).clone() })))
    }

    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        Scalar::ALL.get(ty.id as usize).copied()
    }

    pub fn class(&self, ty: Type) -> Option<ClassId> {
        if let TypeKind::Class(class) = *self.kind(ty) { Some(class) } else { None }
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer(to) = *self.kind(ty) { Some(to) } else { None }
    }

    pub fn referent(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Reference { to, .. } = *self.kind(ty) { Some(to) } else { None }
    }

    /// An array's element, with the array's qualifiers, and its length.
    pub fn element(&self, ty: Type) -> Option<(Type, Option<u64>)> {
        if let TypeKind::Array(element, length) = *self.kind(ty) {
            Some((element.qualified_like(ty), length))
        } else {
            None
        }
    }

    pub fn function(&self, ty: Type) -> Option<Rc<FunctionType>> {
        if let TypeKind::Function(function) = self.kind(ty) { Some(function.clone()) } else { None }
    }

    /// What is left of `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.element(ty) {
            ty = element;
        }
        ty
    }
}
