//! Computes in `float` where that gives the very same result.
//!
//! ```text
//! // Before                      // After
//! y = (float)((double)x * 0.5);  y = cu2cl_fmul_rn(x, 0.5f);
//! (double)x > 0.1                x > 0.099999994f
//! ```
//!
//! A `double` has more than twice the digits of a `float` and two to spare. So one sum, product,
//! quotient or root of floats comes to the same float whether it is rounded once or twice.

use super::fold;
use crate::ir::{BinaryOp, Expr, ExprKind, Marks, Module, Type, UnaryOp, build, snippet};
use crate::marks::Standard;
use crate::rewrite::semantics::operations::negated;

/// Narrows an expression whose operands are done. What only ever holds a float's value becomes
/// that float, widened.
pub fn node(module: &mut Module, expr: &mut Expr) {
    let narrowed = match &expr.kind {
        ExprKind::Cast { operand, .. } if operand.ty == Type::DOUBLE => match expr.ty {
            Type::FLOAT => as_float(module, operand).or_else(|| rounded(module, operand)),
            Type::BOOL => as_float(module, operand).map(|value| value.cast(Type::BOOL)),
            _ => None,
        },
        ExprKind::Binary(op, left, right) if left.ty == Type::DOUBLE && expr.ty == Type::BOOL => {
            comparison(module, *op, left, right)
        }
        _ if expr.ty == Type::DOUBLE => exact(module, expr).map(|it| it.cast(Type::DOUBLE)),
        ExprKind::Builtin(id, operands)
            if module.builtins[*id].marks.standard().is_some_and(is_same_test)
                && operands[0].ty == Type::DOUBLE =>
        {
            as_float(module, &operands[0])
                .map(|x| build::call_builtin(*id, vec![x], expr.ty.clone()))
        }
        _ => None,
    };
    if let Some(narrowed) = narrowed {
        *expr = Expr { span: expr.span, ..narrowed };
    }
}

fn is_same_test(function: Standard) -> bool {
    use Standard::*;
    matches!(function, Isnan | Isinf | Isfinite | Signbit)
}

/// The `float` with the value of this `double`, if there plainly is one.
fn as_float(module: &Module, expr: &Expr) -> Option<Expr> {
    if let Some(value) = fold::real(module, expr) {
        return literal(value as f32).filter(|_| f64::from(value as f32) == value);
    }
    let ExprKind::Cast { operand, .. } = &expr.kind else { return None };
    let is_held = operand.ty == Type::FLOAT || operand.ty.as_scalar()?.size() < 4;
    is_held.then(|| (**operand).clone().cast(Type::FLOAT))
}

/// A device may take a denormal one for zero.
fn literal(value: f32) -> Option<Expr> {
    let kind = ExprKind::Float(value.into(), None);
    (!value.is_subnormal()).then(|| Expr::new(kind, Type::FLOAT, Default::default()))
}

/// An operation that makes a float of floats without rounding.
fn exact(module: &mut Module, expr: &Expr) -> Option<Expr> {
    use Standard::*;
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => as_float(module, operand).map(negated),
        ExprKind::Conditional(test, then, otherwise) => {
            let (then, otherwise) = (as_float(module, then)?, as_float(module, otherwise)?);
            Some(build::conditional((**test).clone(), then, otherwise))
        }
        ExprKind::Builtin(id, operands) => {
            let marks = &module.builtins[*id].marks;
            let marks = match marks.standard() {
                Some(Fabs | Copysign | Floor | Ceil | Trunc | Round | Rint | Fmin | Fmax) => {
                    marks.clone()
                }
                _ if marks.support == [snippet!("cu2cl_fmin")] => {
                    Marks::helper(snippet!("cu2cl_fminf"))
                }
                _ if marks.support == [snippet!("cu2cl_fmax")] => {
                    Marks::helper(snippet!("cu2cl_fmaxf"))
                }
                _ => return None,
            };
            let operands = operands.iter().map(|it| as_float(module, it)).collect::<Option<_>>()?;
            Some(build::call_builtin(module.builtin_for(marks), operands, Type::FLOAT))
        }
        _ => None,
    }
}

/// One operation on floats whose result becomes a float. It must not be fused with another.
fn rounded(module: &mut Module, expr: &Expr) -> Option<Expr> {
    let (snippet, operands) = match &expr.kind {
        ExprKind::Binary(op, left, right) => {
            let (left, right) = (as_float(module, left)?, as_float(module, right)?);
            match op {
                BinaryOp::Add => (snippet!("cu2cl_fadd_rn"), vec![left, right]),
                BinaryOp::Subtract => (snippet!("cu2cl_fadd_rn"), vec![left, negated(right)]),
                BinaryOp::Multiply => (snippet!("cu2cl_fmul_rn"), vec![left, right]),
                BinaryOp::Divide => (snippet!("cu2cl_divide"), vec![left, right]),
                _ => return None,
            }
        }
        ExprKind::Builtin(id, operands)
            if module.builtins[*id].marks.standard() == Some(Standard::Sqrt) =>
        {
            (snippet!("cu2cl_sqrt"), vec![as_float(module, &operands[0])?])
        }
        _ => return None,
    };
    let builtin = module.builtin_for(Marks::helper(snippet));
    Some(build::call_builtin(builtin, operands, Type::FLOAT))
}

/// A constant that lies between two floats gives way to the one that parts the floats as it does.
fn comparison(module: &Module, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    use BinaryOp::*;
    let side = |operand: &Expr, goes_down: bool| {
        as_float(module, operand).or_else(|| {
            let value = fold::real(module, operand).filter(|_| !matches!(op, Equal | NotEqual))?;
            let near = value as f32;
            literal(match (goes_down, f64::from(near) < value) {
                (true, false) => near.next_down(),
                (false, true) => near.next_up(),
                _ => near,
            })
        })
    };
    if as_float(module, left).is_none() && as_float(module, right).is_none() {
        return None;
    }
    let right_goes_down = matches!(op, Greater | LessEqual);
    Some(side(left, !right_goes_down)?.binary(op, side(right, right_goes_down)?))
}
