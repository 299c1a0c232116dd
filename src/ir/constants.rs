//! What is plain to see of constants, without evaluating them.

use super::{ConstantId, ConstantKind, Expr, ExprKind, FunctionId, Item, Module, Scalar, Type};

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

    /// The template arguments that a function names, in order of declaration.
    pub fn template_arguments(&self, function: FunctionId) -> Vec<ConstantId> {
        let constants = self.dependencies(Item::Function(function)).into_iter();
        let constants = constants.filter_map(|item| match item {
            Item::Constant(id) if self.constants[id].kind == ConstantKind::Argument => Some(id),
            _ => None,
        });
        let mut constants: Vec<_> = constants.collect();
        constants.sort_by_key(|&id| self.constants[id].origin.position);
        constants
    }

    /// Whether a constant is printed as an enumerator of C, which is an `int`, or else as a macro.
    pub fn is_enumerable(&self, id: ConstantId) -> bool {
        let constant = &self.constants[id];
        let fits = || self.literal_value(&constant.value).is_some_and(|v| Scalar::Int.contains(v));
        !matches!(constant.kind, ConstantKind::Macro { .. } | ConstantKind::Predefined)
            && (constant.value.ty == Type::INT || fits())
    }
}
