//! Types and the variables that have them. A reference is a pointer, an enumeration is its
//! underlying type, and a pointer to a function is a number.

use std::rc::Rc;

use crate::ir::{self, build};
use crate::lower::Lowerer;
use crate::preprocess::TokenRange;
use crate::sema::checked::program::{Class, Spelling};
use crate::sema::checked::types::{Scalar, Type, TypeKind};

pub fn scalar(scalar: Scalar) -> ir::Scalar {
    match scalar {
        Scalar::Bool => ir::Scalar::Bool,
        Scalar::Char | Scalar::SChar => ir::Scalar::Char,
        Scalar::UChar => ir::Scalar::UChar,
        Scalar::Short => ir::Scalar::Short,
        Scalar::UShort | Scalar::Char16 => ir::Scalar::UShort,
        Scalar::Int | Scalar::WChar => ir::Scalar::Int,
        Scalar::UInt | Scalar::Char32 => ir::Scalar::UInt,
        Scalar::Long | Scalar::LongLong => ir::Scalar::Long,
        Scalar::ULong | Scalar::ULongLong => ir::Scalar::ULong,
        Scalar::Float => ir::Scalar::Float,
        Scalar::Double | Scalar::LongDouble => ir::Scalar::Double,
    }
}

impl<'p> Lowerer<'p> {
    pub fn ty(&mut self, ty: Type) -> ir::Type {
        match *self.program.types.kind(ty) {
            TypeKind::Void | TypeKind::Dependent(_) => ir::Type::Void,
            TypeKind::NullPtr => self.pointer_to(Type::VOID),
            TypeKind::Scalar(arithmetic) => ir::Type::Scalar(scalar(arithmetic)),
            TypeKind::Enum(id) => ir::Type::Scalar(scalar(self.program.enums[id].underlying)),
            TypeKind::Class(id) => ir::Type::Struct(self.struct_of(id)),
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } => self.pointer_to(to),
            TypeKind::Array(element, length) => {
                ir::Type::Array(Rc::new(self.ty(element)), length.unwrap_or(0))
            }
            TypeKind::Function(_) => ir::Type::ULONG,
        }
    }

    pub fn pointer_to(&mut self, to: Type) -> ir::Type {
        if self.is_function(to) {
            return ir::Type::ULONG;
        }
        build::pointer_type(self.ty(to), to.is_const, to.is_volatile)
    }

    pub fn is_function(&self, ty: Type) -> bool {
        matches!(self.program.types.kind(ty), TypeKind::Function(_))
    }

    pub fn is_reference(&self, ty: Type) -> bool {
        self.program.types.referent(ty).is_some()
    }

    pub fn is_array(&self, ty: Type) -> bool {
        self.program.types.element(ty).is_some()
    }

    pub fn class(&self, ty: Type) -> Option<&'p Class> {
        self.program.types.class(ty).map(|id| &self.program.classes[id])
    }

    pub fn needs_destruction(&self, ty: Type) -> bool {
        self.class(self.program.types.innermost(ty)).is_some_and(|class| class.needs_destruction)
    }

    /// Whether a parameter or result of this type must stay where it was built.
    pub fn is_immovable(&self, ty: Type) -> bool {
        self.class(ty).is_some_and(|class| !class.is_trivially_copyable)
    }

    /// A variable or field as declared, but not `const`: the caller knows whether it is assigned.
    pub fn declared(
        &mut self,
        name: &str,
        ty: Type,
        spelling: &'p Spelling,
        at: TokenRange,
    ) -> ir::Variable {
        let lowered = self.ty(ty);
        let natural = self.program.size_and_alignment(ty).1;
        let bounds = spelling.bounds.iter().map(|bound| self.as_written(bound.as_ref()?));
        ir::Variable {
            name: name.to_owned(),
            is_volatile: ty.is_volatile,
            is_restrict: spelling.is_restrict && lowered.as_pointer().is_some(),
            alignment: spelling.alignment.filter(|&alignment| alignment > natural),
            bounds: bounds.collect(),
            alias: self.alias(spelling, &lowered),
            span: self.span(at),
            ty: lowered,
            ..ir::Variable::default()
        }
    }

    fn alias(&mut self, spelling: &'p Spelling, ty: &ir::Type) -> Option<ir::AliasId> {
        let (name, at) = spelling.alias.as_ref()?;
        let scalar = ty.base().as_scalar()?;
        if !self.objects.aliases.contains_key(&(*at, name)) {
            let origin = self.origin(name, *at, &ir::Marks::default());
            let id = self.module.aliases.alloc(ir::Alias { name: name.clone(), scalar, origin });
            self.objects.aliases.insert((*at, name), id);
        }
        Some(self.objects.aliases[&(*at, name.as_str())])
            .filter(|&id| self.module.aliases[id].scalar == scalar)
    }
}
