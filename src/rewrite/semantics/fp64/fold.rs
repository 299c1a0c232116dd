//! Works out constant expressions that have doubles in them: `(float)(2 * M_PI)` is `6.2831855f`.

use crate::ir::{BinaryOp, Expr, ExprKind, Module, Scalar, Type, UnaryOp};
use crate::marks::Standard;

/// Whether a double is in it, also behind a constant's name.
pub fn has_doubles(module: &Module, expr: &Expr) -> bool {
    expr.contains(|part| match &part.kind {
        ExprKind::Constant(id) => has_doubles(module, &module.constants[*id].value),
        ExprKind::SizeOf(ty) => *ty.base() == Type::DOUBLE,
        _ => part.ty == Type::DOUBLE,
    })
}

/// Folds an expression whose operands are done. No constant with doubles is named afterwards.
pub fn node(module: &Module, expr: &mut Expr) {
    let mut is_concerned = expr.ty == Type::DOUBLE;
    expr.each_operand(&mut |operand| is_concerned |= operand.ty == Type::DOUBLE);
    match expr.kind {
        ExprKind::Constant(id) if has_doubles(module, expr) => {
            *expr = Expr { span: expr.span, ..module.constants[id].value.clone() };
            expr.walk_mut(&mut |part| node(module, part));
        }
        ExprKind::Float(..) => {}
        _ if is_concerned => {
            if let Some(value) = real(module, expr) {
                expr.kind = ExprKind::Float(value, None);
            } else if let Some(value) = whole(module, expr) {
                *expr = Expr { span: expr.span, ..Expr::integer(value, expr.ty.clone()) };
            }
        }
        _ => {}
    }
}

/// The value of a constant `float` or `double`. A NaN's bits are left for the device to choose.
pub fn real(module: &Module, expr: &Expr) -> Option<f64> {
    let scalar = expr.ty.as_scalar().filter(|scalar| scalar.is_float())?;
    let value = match &expr.kind {
        ExprKind::Float(value, _) => *value,
        ExprKind::Constant(id) => real(module, &module.constants[*id].value)?,
        ExprKind::Cast { operand, .. } => match whole(module, operand) {
            Some(value) if scalar == Scalar::Float => f64::from(value as f32),
            Some(value) => value as f64,
            None => real(module, operand)?,
        },
        ExprKind::Unary(UnaryOp::Negate, operand) => -real(module, operand)?,
        ExprKind::Binary(op, left, right) => {
            let (right, left) = (real(module, right)?, real(module, left)?);
            match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left * right,
                BinaryOp::Divide => left / right,
                _ => return None,
            }
        }
        ExprKind::Builtin(id, operands) => match module.builtins[*id].marks.standard()? {
            Standard::Infinity => f64::INFINITY,
            Standard::Sqrt => real(module, &operands[0])?.sqrt(),
            _ => return None,
        },
        _ => return None,
    };
    let value = if scalar == Scalar::Float { f64::from(value as f32) } else { value };
    Some(value).filter(|value| !value.is_nan())
}

/// The value of a constant integer, if nothing in it overflows.
fn whole(module: &Module, expr: &Expr) -> Option<i128> {
    let scalar = expr.ty.as_scalar().filter(|scalar| !scalar.is_float())?;
    let value = match &expr.kind {
        ExprKind::Integer(value, _) => *value,
        ExprKind::Constant(id) => whole(module, &module.constants[*id].value)?,
        ExprKind::Cast { operand, .. } => match real(module, operand) {
            Some(value) if scalar == Scalar::Bool => i128::from(value != 0.0),
            Some(value) => value as i128,
            None => whole(module, operand)?,
        },
        ExprKind::Unary(UnaryOp::Negate, operand) => -whole(module, operand)?,
        ExprKind::Binary(op, left, right) => {
            let (right, left) = (whole(module, right)?, whole(module, left)?);
            match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left.checked_mul(right)?,
                BinaryOp::Divide => left.checked_div(right)?,
                BinaryOp::ShiftLeft if (0..63).contains(&right) => left << right,
                _ => return None,
            }
        }
        _ => return None,
    };
    scalar.contains(value).then_some(value)
}
