//! Conversions of floating-point numbers to integers that cannot hold them.
//!
//! ```text
//! // Before          // After
//! int i = (int)x;    int i = convert_int_sat(x);
//! ```
//!
//! C++ and OpenCL C leave these open, but CUDA clamps, and real code relies on it, as in
//! `int best = INFINITY`. Even NVIDIA's driver 580 does otherwise, for constants and for narrow
//! types. So a conversion whose operand is not plainly in range becomes a saturating one, which on
//! NVIDIA's devices is the same instruction. Like nvcc, it reaches 8 and 16 bits by way of 32.

use rustc_hash::FxHashMap;

use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Marks, Module, Scalar, StmtKind, Type, UnaryOp, build,
    snippet,
};
use crate::rewrite::Context;

pub fn run(module: &mut Module, _: &mut Context) {
    let mut helpers = FxHashMap::default();
    for id in module.callee_first(&module.roots) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let mut saturate = |expr: &mut Expr| {
            let ExprKind::Cast { operand, .. } = &mut expr.kind else { return };
            let Some((from, to)) = float_and_integer(&operand.ty, &expr.ty) else { return };
            let fits = |bound: f64| to.contains(bound as i128);
            if range(module, operand).is_some_and(|(low, high)| fits(low) && fits(high)) {
                return;
            }
            let wide = match to.size() {
                4.. => to,
                _ if to.is_signed() => Scalar::Int,
                _ => Scalar::UInt,
            };
            let helper = *helpers.entry((from, wide)).or_insert_with(|| helper(module, from, wide));
            let call = ExprKind::Builtin(helper, vec![operand.take()]);
            **operand = Expr::new(call, Type::Scalar(wide), expr.span);
            if wide == to {
                *expr = operand.take();
            }
        };
        body.walk_statements_mut(&mut |statement| {
            // A label must stay a constant, and C++ has checked its range.
            if matches!(statement.kind, StmtKind::Case(_)) {
                return;
            }
            statement.each_expression_mut(&mut |expr| {
                expr.walk_mut(&mut expand_assignment);
                expr.walk_mut(&mut saturate);
            });
        });
        module.functions[id].body = body;
    }
}

fn float_and_integer(from: &Type, to: &Type) -> Option<(Scalar, Scalar)> {
    let (from, to) = (from.as_scalar()?, to.as_scalar()?);
    (from.is_float() && !to.is_float() && to != Scalar::Bool).then_some((from, to))
}

/// OpenCL's own function will do where CUDA, too, turns NaN into zero.
fn helper(module: &mut Module, from: Scalar, to: Scalar) -> BuiltinId {
    let marks = match (from, to) {
        (Scalar::Float, Scalar::Long) => Marks::helper(snippet!("cu2cl_float_to_long")),
        (Scalar::Float, Scalar::ULong) => Marks::helper(snippet!("cu2cl_float_to_ulong")),
        (Scalar::Float, _) => Marks::opencl(&format!("convert_{}_sat", to.name())),
        (_, Scalar::Long) => Marks::helper(snippet!("cu2cl_double_to_long")),
        (_, Scalar::ULong) => Marks::helper(snippet!("cu2cl_double_to_ulong")),
        (_, Scalar::UInt) => Marks::helper(snippet!("cu2cl_double_to_uint")),
        _ => Marks::helper(snippet!("cu2cl_double_to_int")),
    };
    module.add_builtin(marks.pure())
}

/// Writes out the conversion that `count *= 1.5f` hides.
fn expand_assignment(expr: &mut Expr) {
    if let ExprKind::Assign(Some(_), target, value) = &expr.kind
        && float_and_integer(&value.ty, &target.ty).is_some()
    {
        build::write_out_assignment(expr);
    }
}

/// The least and greatest value of a number that is made of constants and of narrow integers.
fn range(module: &Module, expr: &Expr) -> Option<(f64, f64)> {
    let scalar = expr.ty.as_scalar()?;
    let (low, high) = match &expr.kind {
        _ if !scalar.is_float() => match module.literal_value(expr) {
            Some(value) => (value as f64, value as f64),
            None if scalar.size() >= 4 => return None,
            None => {
                let count = f64::from(1 << (8 * scalar.size()));
                if scalar.is_signed() { (-count / 2.0, count / 2.0) } else { (0.0, count) }
            }
        },
        ExprKind::Float(value, _) => (*value, *value),
        ExprKind::Constant(id) => range(module, &module.constants[*id].value)?,
        ExprKind::Cast { operand, .. } => range(module, operand)?,
        ExprKind::Unary(UnaryOp::Negate, operand) => {
            range(module, operand).map(|(low, high)| (-high, -low))?
        }
        ExprKind::Binary(op, left, right) => {
            let ((a, b), (c, d)) = (range(module, left)?, range(module, right)?);
            let corners = match op {
                BinaryOp::Add => [a + c, a + d, b + c, b + d],
                BinaryOp::Subtract => [a - c, a - d, b - c, b - d],
                BinaryOp::Multiply => [a * c, a * d, b * c, b * d],
                BinaryOp::Divide if c * d > 0.0 => [a / c, a / d, b / c, b / d],
                _ => return None,
            };
            (corners.into_iter().reduce(f64::min)?, corners.into_iter().reduce(f64::max)?)
        }
        _ => return None,
    };
    let round = |bound: f64| if scalar == Scalar::Float { f64::from(bound as f32) } else { bound };
    Some((round(low), round(high))).filter(|(low, high)| low.is_finite() && high.is_finite())
}
