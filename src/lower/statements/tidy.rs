//! Leaves out what a person porting a template's instance would: the side of an `if` that its
//! arguments rule out, and variables that only carried a type.

use rustc_hash::FxHashSet;

use crate::ir::{self, BinaryOp, Block, ExprKind, StmtKind, UnaryOp};
use crate::sema::constant::number::compare;

/// The statements of the only side that can run, or else the whole `if`.
pub fn taken_side(
    condition: ir::Expr,
    then: Block,
    otherwise: Option<Block>,
) -> Result<Vec<ir::Stmt>, Box<StmtKind>> {
    let is_entered = || then.has_labels() || otherwise.iter().any(Block::has_labels);
    match literal(&condition).filter(|_| !is_entered()) {
        Some(0) => Ok(otherwise.unwrap_or_default().statements),
        Some(_) => Ok(then.statements),
        None => Err(Box::new(StmtKind::If { condition, then, otherwise })),
    }
}

/// The value of a test of integer literals. Named constants are left for the reader to see.
fn literal(expr: &ir::Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Integer(value, _) => Some(*value),
        ExprKind::Cast { operand, .. } if expr.ty == ir::Type::BOOL => {
            Some((literal(operand)? != 0).into())
        }
        ExprKind::Cast { operand, .. } => {
            let scalar = expr.ty.as_scalar().filter(|scalar| !scalar.is_float())?;
            literal(operand).filter(|&value| scalar.contains(value))
        }
        ExprKind::Unary(UnaryOp::Not, operand) => Some((literal(operand)? == 0).into()),
        ExprKind::Binary(op, left, right) => match (op, literal(left)?) {
            (BinaryOp::And, 0) => Some(0),
            (BinaryOp::Or, 1) => Some(1),
            (BinaryOp::And | BinaryOp::Or, _) => literal(right),
            (_, left) => compare(*op, left, literal(right)?).map(i128::from),
        },
        _ => None,
    }
}

/// Removes the variables of empty classes that nothing names.
pub fn drop_unused_tags(module: &mut ir::Module) {
    for function in module.functions.values_mut() {
        let mut named = FxHashSet::default();
        function.body.walk_expressions(&mut |expr| {
            if let ExprKind::Local(id) = expr.kind {
                named.insert(id);
            }
        });
        let is_unused = |(id, value): &(ir::LocalId, Option<ir::Expr>)| {
            function.locals[*id]
                .ty
                .as_struct()
                .is_some_and(|id| module.structs[id].fields.is_empty())
                && !named.contains(id)
                && !value.as_ref().is_some_and(ir::has_effects)
        };
        let mut headers = FxHashSet::default();
        function.body.walk_statements_mut(&mut |statement| match &mut statement.kind {
            // A loop's header cannot hold an empty statement.
            StmtKind::Loop(repeat) => {
                if let Some(StmtKind::Declare(variables)) =
                    repeat.init.as_ref().map(|init| &init.kind)
                {
                    headers.extend(variables.iter().map(|(id, _)| *id));
                }
            }
            StmtKind::Declare(variables) => {
                variables.retain(|variable| headers.contains(&variable.0) || !is_unused(variable));
                if variables.is_empty() {
                    statement.kind = StmtKind::Empty;
                    statement.comments.before.extend(statement.comments.after.take());
                }
            }
            _ => {}
        });
    }
}
