//! `fmin` and `fmax` of two zeros. CUDA takes -0 as less than +0, and OpenCL may return either.
//!
//! So `fmin(x, y)` becomes a helper that orders them, unless an operand is plainly no zero.

use super::{helper, magnitude, rewrite_expressions};
use crate::ir::{Expr, ExprKind, Module, Type, snippet};
use crate::marks::Standard;

pub fn run(module: &mut Module) {
    rewrite_expressions(module, |module, expr| {
        let ExprKind::Builtin(id, operands) = &mut expr.kind else { return };
        let snippet = match (module.builtins[*id].marks.standard(), &expr.ty) {
            (Some(Standard::Fmin), &Type::FLOAT) => snippet!("cu2cl_fminf"),
            (Some(Standard::Fmax), &Type::FLOAT) => snippet!("cu2cl_fmaxf"),
            (Some(Standard::Fmin), &Type::DOUBLE) => snippet!("cu2cl_fmin"),
            (Some(Standard::Fmax), &Type::DOUBLE) => snippet!("cu2cl_fmax"),
            _ => return,
        };
        let is_never_zero = |operand| magnitude(module, operand).is_some_and(|size| size != 0.0);
        let is_absolute = |operand: &Expr| matches!(operand.kind, ExprKind::Builtin(id, _) if module.builtins[id].marks.standard() == Some(Standard::Fabs));
        if !operands.iter().any(is_never_zero) && !operands.iter().all(is_absolute) {
            *id = helper(module, snippet);
        }
    });
}
