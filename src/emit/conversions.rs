//! Which conversions OpenCL C makes unasked, so that their casts can be left out.

use crate::ir::{BinaryOp, Expr, ExprKind, Pointer, Scalar, Type, WorkItem};

/// What the place of an expression asks of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// The expression's type, or the `int` that it would be promoted to.
    Type,
    /// Its value, in any arithmetic type.
    Value,
    /// An integer with the same low 32 bits.
    LowBits,
}

impl Demand {
    /// What a conversion to `ty` asks of its operand.
    pub fn for_conversion_to(ty: &Type) -> Self {
        match ty.as_scalar() {
            Some(Scalar::Bool | Scalar::Float) => Self::Value,
            Some(scalar) if scalar.size() <= 4 => Self::LowBits,
            Some(_) => Self::Value,
            None => Self::Type,
        }
    }
}

pub fn promoted(scalar: Scalar) -> Scalar {
    if scalar.size() < 4 { Scalar::Int } else { scalar }
}

/// C's usual arithmetic conversions. `Scalar` lists the types in order of rank.
pub fn common(left: Scalar, right: Scalar) -> Scalar {
    std::cmp::max_by_key(promoted(left), promoted(right), |&scalar| scalar as u8)
}

/// Whether every value of `from` is one of `to`.
pub fn holds(to: Scalar, from: Scalar) -> bool {
    match (to, from) {
        _ if to == from => true,
        (Scalar::Bool, _) => false,
        _ if to.is_float() != from.is_float() => false,
        (_, Scalar::Bool) => true,
        _ => to.size() > from.size() && (to.is_signed() || !from.is_signed()),
    }
}

/// The operand of an implicit conversion between arithmetic types, or else the expression itself.
pub fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Cast { operand, is_explicit: false }
            if expr.ty.as_scalar().is_some() && operand.ty.as_scalar().is_some() =>
        {
            operand
        }
        _ => expr,
    }
}

/// Whether a pointer is printed as the address of a member, with no cast.
pub fn is_from_member(pointer: &Expr) -> bool {
    match (&pointer.kind, pointer.ty.as_pointer()) {
        (ExprKind::AddressOf(place), _) => matches!(place.kind, ExprKind::Member(..)),
        (ExprKind::Cast { operand, .. }, Some(to)) => {
            let from = operand.ty.as_pointer();
            from.is_some_and(|from| is_interchangeable(to, from)) && is_from_member(operand)
        }
        _ => false,
    }
}

/// Whether assignment converts one pointer to the other.
pub fn is_assignable(to: &Pointer, from: &Pointer) -> bool {
    let keeps_qualifiers = (to.is_const || !from.is_const) && (to.is_volatile || !from.is_volatile);
    // In C, the qualifiers of an array belong to its elements, and must match.
    let is_same = to.pointee == from.pointee && !matches!(to.pointee, Type::Array(..));
    to.space == from.space
        && keeps_qualifiers
        && (is_same || to.pointee == Type::Void || from.pointee == Type::Void)
}

/// Whether a pointer can stand anywhere for the other, which at most adds `const`.
pub fn is_interchangeable(to: &Pointer, from: &Pointer) -> bool {
    is_assignable(to, from) && Pointer { is_const: to.is_const, ..from.clone() } == *to
}

/// The dimension, if this is `blockIdx * blockDim + threadIdx` in any order.
pub fn global_index(expr: &Expr) -> Option<u8> {
    let ExprKind::Binary(BinaryOp::Add, left, right) = &expr.kind else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(product, thread)| {
        let ExprKind::WorkItem(WorkItem::ThreadIdx, dimension) = thread.kind else { return None };
        let ExprKind::Binary(BinaryOp::Multiply, a, b) = &product.kind else { return None };
        let has = |item| {
            let is_it = |factor: &Expr| match factor.kind {
                ExprKind::WorkItem(found, along) => (found, along) == (item, dimension),
                _ => false,
            };
            is_it(a) || is_it(b)
        };
        (has(WorkItem::BlockIdx) && has(WorkItem::BlockDim)).then_some(dimension)
    })
}
