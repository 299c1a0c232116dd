//! Small steps in building and walking the checked tree.

use crate::sema::prelude::*;

impl Scalar {
    /// The integer promotions.
    pub fn promoted(self) -> Self {
        if self == Self::Char32 { Self::UInt } else { self.max(Self::Int) }
    }
}

impl Expr {
    pub fn prvalue(kind: ExprKind, ty: Type, at: TokenRange) -> Self {
        Self { kind, ty, category: Category::Prvalue, at }
    }

    pub fn lvalue(kind: ExprKind, ty: Type, at: TokenRange) -> Self {
        Self { kind, ty, category: Category::Lvalue, at }
    }

    pub fn integer(value: i128, ty: Type, at: TokenRange) -> Self {
        Self::prvalue(ExprKind::Integer(value), ty, at)
    }

    /// A glvalue: this one, or a temporary that holds this value.
    pub(super) fn materialized(self) -> Self {
        let (ty, at) = (self.ty, self.at);
        match self.category {
            Category::Prvalue => Self {
                kind: ExprKind::Materialize { value: Box::new(self), is_extended: false },
                ty,
                category: Category::Xvalue,
                at,
            },
            _ => self,
        }
    }

    /// The value of a glvalue, read as near to the objects as can be, so that no address is needed.
    pub fn loaded(self) -> Self {
        let (ty, at) = (self.ty.unqualified(), self.at);
        let kind = match self.kind {
            kind if self.category == Category::Prvalue => kind,
            ExprKind::Conditional(condition, then, otherwise) => ExprKind::Conditional(
                condition,
                Box::new(then.loaded()),
                Box::new(otherwise.loaded()),
            ),
            ExprKind::Comma(first, second) => ExprKind::Comma(first, Box::new(second.loaded())),
            ExprKind::Materialize { value, .. }
                if matches!(value.kind, ExprKind::Integer(_) | ExprKind::Float(_)) =>
            {
                value.kind
            }
            ExprKind::Convert { operand, .. } if !self.ty.is_volatile => operand.loaded().kind,
            _ => ExprKind::Load(Box::new(self)),
        };
        Self::prvalue(kind, ty, at)
    }

    /// The same object with other qualifiers, or in another category.
    pub(super) fn viewed_as(self, ty: Type, category: Category) -> Self {
        let at = self.at;
        Self {
            kind: ExprKind::Convert {
                operand: Box::new(self),
                is_explicit: false,
                is_hierarchy: false,
            },
            ty,
            category,
            at,
        }
    }

    /// The same glvalue with the qualifiers of `ty`.
    pub(super) fn qualified_as(self, ty: Type) -> Self {
        let category = self.category;
        if self.ty == ty { self } else { self.viewed_as(ty, category) }
    }

    pub fn moved(self) -> Self {
        let ty = self.ty;
        self.viewed_as(ty, Category::Xvalue)
    }

    /// `self, next`
    pub(super) fn then(self, next: Self) -> Self {
        let (ty, category, at) = (next.ty, next.category, next.at);
        Self { kind: ExprKind::Comma(Box::new(self), Box::new(next)), ty, category, at }
    }

    /// Whether it is known to give all zero bytes, or bytes that do not matter.
    pub fn is_zero(&self) -> bool {
        match &self.kind {
            ExprKind::Zero | ExprKind::Null | ExprKind::Indeterminate | ExprKind::Integer(0) => {
                true
            }
            ExprKind::Float(value) => value.to_bits() == 0,
            ExprKind::Aggregate { elements, filler } => {
                elements.iter().chain(filler.as_deref()).all(Self::is_zero)
            }
            _ => false,
        }
    }
}
