//! Division and square root of `float`, which CUDA rounds correctly. OpenCL allows errors of 2.5
//! and 3 units in the last place, and many GPUs have no option for less.
//!
//! So `x / y` becomes `cu2cl_divide(x, y)`, which is the plain operation where that is exact.

use super::{call, helper, is_constant, magnitude, pure_builtin, rewrite_expressions};
use crate::ir::{BinaryOp, Expr, ExprKind, Marks, Module, Type, build, snippet};
use crate::marks::Standard;
use crate::settings::{Abilities, FloatOptions};

pub fn run(module: &mut Module, options: FloatOptions, abilities: Abilities) {
    // The option that makes NVIDIA's driver 580 round both correctly also stops it flushing them.
    let must_flush = options.flushes_to_zero()
        && (options.has_precise_division() || options.has_precise_square_root());
    let may_be_inexact = !abilities.has_cudas_floats;
    rewrite_expressions(module, |module, expr| {
        if let Some(divisor) = divisor(expr) {
            if !is_power_of_two(module, divisor) {
                if must_flush || may_be_inexact && options.has_precise_division() {
                    divide_exactly(module, expr);
                }
            } else if must_flush && let ExprKind::Binary(op, _, divisor) = &mut expr.kind {
                let one = Expr::new(ExprKind::Float(1.0, None), Type::FLOAT, divisor.span);
                **divisor = one.binary(BinaryOp::Divide, divisor.take());
                *op = BinaryOp::Multiply;
            }
        }
        if let ExprKind::Builtin(id, _) = &mut expr.kind
            && expr.ty == Type::FLOAT
            && module.builtins[*id].marks.standard() == Some(Standard::Sqrt)
        {
            if !options.has_precise_square_root() {
                let fast = Marks::opencl("CU2CL_FAST(sqrt)($0)").needing(snippet!("CU2CL_FAST"));
                *id = pure_builtin(module, Marks { approximates: Some(Standard::Sqrt), ..fast });
            } else if may_be_inexact || must_flush {
                *id = helper(module, snippet!("cu2cl_sqrt"));
            }
        }
    });
}

/// The divisor, if the device works out a quotient of `float` here.
fn divisor(expr: &Expr) -> Option<&Expr> {
    let (ExprKind::Binary(BinaryOp::Divide, _, divisor)
    | ExprKind::Assign(Some(BinaryOp::Divide), _, divisor)) = &expr.kind
    else {
        return None;
    };
    (divisor.ty == Type::FLOAT && !is_constant(expr)).then_some(divisor)
}

/// Compilers divide by one of these by multiplying, which is exact.
fn is_power_of_two(module: &Module, divisor: &Expr) -> bool {
    magnitude(module, divisor)
        .is_some_and(|size| size.to_bits() << 12 == 0 && (1e-37..1e37).contains(&size))
}

fn divide_exactly(module: &mut Module, expr: &mut Expr) {
    build::write_out_assignment(expr);
    match &mut expr.kind {
        ExprKind::Assign(_, _, quotient) | ExprKind::Cast { operand: quotient, .. } => {
            divide_exactly(module, quotient);
        }
        ExprKind::Binary(_, dividend, divisor) => {
            let divide = helper(module, snippet!("cu2cl_divide"));
            *expr = call(divide, vec![dividend.take(), divisor.take()]);
        }
        _ => unreachable!("only these hold a quotient"),
    }
}
