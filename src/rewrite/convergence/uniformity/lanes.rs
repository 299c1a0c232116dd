//! Which operations keep a warp's lanes counting, and which give them all one value.

use super::super::levels::Edge;
use crate::ir::{BinaryOp, Builtin, Expr, ExprKind, Module, WorkItem};
use crate::marks::{Collective, Shuffle};

/// How an operation's operands bear on it.
pub fn edge(module: &Module, operation: &Expr) -> Edge {
    match &operation.kind {
        ExprKind::Cast { .. } if operation.ty.as_scalar().is_some_and(|to| to.size() >= 4) => {
            Edge::Operand
        }
        ExprKind::Binary(op, left, right) => binary_edge(module, *op, left, right),
        ExprKind::Assign(None, ..) => Edge::Operand,
        ExprKind::Assign(Some(op), left, right) => binary_edge(module, *op, left, right),
        _ => Edge::Mixed,
    }
}

fn binary_edge(module: &Module, op: BinaryOp, left: &Expr, right: &Expr) -> Edge {
    use BinaryOp::*;
    match (op, module.literal_value(right)) {
        (Add, _) if is_stride(module, left) || is_stride(module, right) => Edge::Operand,
        (Multiply, _) if is_block_size(left) || is_block_size(right) => Edge::Operand,
        (Divide | Less | GreaterEqual, Some(number)) if number % 32 == 0 => Edge::ByWarps,
        (LessEqual | Greater, Some(number)) if number % 32 == 31 => Edge::ByWarps,
        (ShiftRight, Some(5..)) => Edge::ByWarps,
        _ => Edge::Mixed,
    }
}

fn is_block_size(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } => is_block_size(operand),
        kind => matches!(kind, ExprKind::WorkItem(WorkItem::BlockDim, _)),
    }
}

/// Whether it is a multiple of 32, or of the block's size.
fn is_stride(module: &Module, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } => is_stride(module, operand),
        ExprKind::Binary(BinaryOp::Multiply, a, b) => is_stride(module, a) || is_stride(module, b),
        _ => is_block_size(expr) || module.literal_value(expr).is_some_and(|it| it % 32 == 0),
    }
}

/// Whether all lanes of a warp get the same from this call.
pub fn is_broadcast(module: &Module, builtin: &Builtin, arguments: &[Expr]) -> bool {
    let is_constant = |expr: &Expr| {
        let mut is_constant = true;
        expr.walk(&mut |part| {
            use ExprKind::*;
            is_constant &= matches!(part.kind, Integer(..) | Constant(_) | Cast { .. } | Unary(..));
        });
        is_constant
    };
    match (builtin.marks.collective(), arguments) {
        (Some(Collective::Ballot | Collective::Reduce), [mask, ..]) => is_constant(mask),
        (_, [_, _, lane, width]) if builtin.marks.shuffle == Some(Shuffle::Index) => {
            is_constant(lane) && module.literal_value(width) == Some(32)
        }
        _ => false,
    }
}
