//! What casts and integer arithmetic do to an address.
//!
//! A pointer that becomes an integer takes its tag along, so any integer can become a pointer
//! again. These rules only find the cases where less will do.

use crate::ir::{BinaryOp, Expr, ExprKind, Module, Scalar, Type, UnaryOp};

/// Which operand's address, if it is one, an operation merely moves within its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Derivation {
    Either,
    Left,
    Neither,
}

pub fn derivation(module: &Module, op: BinaryOp, left: &Expr, right: &Expr) -> Derivation {
    match op {
        _ if !holds_address(&left.ty) => Derivation::Neither,
        BinaryOp::Add => Derivation::Either,
        BinaryOp::Subtract | BinaryOp::BitOr if is_offset(right) => Derivation::Left,
        BinaryOp::BitAnd if keeps_high_bits(module, right) => Derivation::Left,
        _ => Derivation::Neither,
    }
}

pub fn holds_address(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::Long | Scalar::ULong))
}

/// Whether the first operand's tag cannot affect the result, as in a test of alignment.
pub fn uses_low_bits_only(expr: &Expr, is_offset: bool) -> bool {
    match &expr.kind {
        ExprKind::Cast { .. } => is_offset,
        ExprKind::Binary(BinaryOp::Remainder, _, right) => {
            small_constant(right).is_some_and(u32::is_power_of_two)
        }
        ExprKind::Binary(BinaryOp::BitAnd, _, right) => small_constant(right).is_some(),
        _ => false,
    }
}

pub fn is_null(expr: &Expr) -> bool {
    matches!(expr.without_casts().kind, ExprKind::Null | ExprKind::Integer(0, _))
}

/// Whether C's aliasing rules could forbid using memory as a `to`, when it was last pointed to as
/// a `from`, or by an integer.
pub fn reinterprets(from: Option<&Type>, to: &Type) -> bool {
    match (from.map(Type::without_arrays), to.without_arrays()) {
        (_, Type::Void | Type::Scalar(Scalar::Char | Scalar::UChar)) => false,
        (Some(Type::Scalar(from)), Type::Scalar(to)) => {
            from.size() != to.size() || from.is_float() != to.is_float()
        }
        (Some(from @ Type::Pointer(_)), to @ Type::Pointer(_)) => from.base() != to.base(),
        (from, to) => from != Some(to),
    }
}

fn small_constant(expr: &Expr) -> Option<u32> {
    match &expr.kind {
        ExprKind::Integer(value, _) => u16::try_from(*value).ok().map(u32::from),
        ExprKind::Cast { operand, .. } if expr.ty.as_scalar()?.size() >= 4 => {
            small_constant(operand)
        }
        _ => None,
    }
}

/// Whether an integer is too small to be an address.
fn is_offset(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Integer(value, _) => i32::try_from(*value).is_ok(),
        ExprKind::SizeOf(_) => true,
        ExprKind::Cast { operand, .. } => operand.ty.as_scalar().is_some_and(|ty| ty.size() < 8),
        ExprKind::Binary(BinaryOp::Remainder, _, right) => is_offset(right),
        _ => uses_low_bits_only(expr, false),
    }
}

/// Whether a mask rounds down: `~15`, `-alignment`, `~(alignment - 1)`.
fn keeps_high_bits(module: &Module, mask: &Expr) -> bool {
    match &mask.kind {
        ExprKind::Integer(value, _) => (*value as i64) >> 32 == -1,
        ExprKind::Constant(id) => keeps_high_bits(module, &module.constants[*id].value),
        ExprKind::Unary(UnaryOp::Complement | UnaryOp::Negate, _) => true,
        ExprKind::Cast { operand, .. } => {
            (holds_address(&operand.ty) || operand.ty == Type::INT)
                && keeps_high_bits(module, operand)
        }
        _ => false,
    }
}
