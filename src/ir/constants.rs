//! What is plain to see of constants, without evaluating them.

use super::{ConstantId, ConstantKind, Expr, ExprKind, Module, Scalar, Type};

impl Module {
    /// The value of an integer literal, also behind constants' names and casts that keep it.
    pub fn literal_value(&self, expr: &Expr) -> Option<i128> {
        match &expr.kind {
            ExprKind::Integer(value, _) => Some(*value),
            ExprKind::Constant(id) => self.literal_value(&self.constants[*id].value),
            ExprKind::Cast { operand, .. } => {
                let scalar = expr.ty.as_scalar()?;
                self.literal_value(operand).filter(|&value| scalar.contains(value))
            }
            _ => None,
        }
    }

    /// Whether a constant is printed as an enumerator of C, which is an `int`, or else as a macro.
    pub fn is_enumerable(&self, id: ConstantId) -> bool {
        let constant = &self.constants[id];
        let fits = || self.literal_value(&constant.value).is_some_and(|v| Scalar::Int.contains(v));
        matches!(constant.kind, ConstantKind::Enumerator { .. } | ConstantKind::Variable)
            && (constant.value.ty == Type::INT || fits())
    }
}
