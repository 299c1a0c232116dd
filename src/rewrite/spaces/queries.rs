//! Answers `is_global(p)` and its kin, and drops the code that an answer rules out.
//!
//! The library relies on the dropping: what it does for one space may not compile for another.

use super::shape::{Shape, Shapes};
use super::solve::Solution;
use crate::ir::{
    BinaryOp, Block, Builtin, Expr, ExprKind, Function, Module, Space, Stmt, StmtKind, UnaryOp,
    build,
};
use crate::marks::{Intrinsic, Memory};

/// The space that a builtin asks about. CUDA's local memory is OpenCL's private.
pub fn queried_space(builtin: &Builtin) -> Option<Space> {
    let Some(Intrinsic::PointsInto(memory)) = builtin.marks.intrinsic else { return None };
    Some(match memory {
        Memory::Global => Space::Global,
        Memory::Shared => Space::Local,
        Memory::Constant => Space::Constant,
        Memory::Local => Space::Private,
    })
}

pub fn has_queries(module: &Module, function: &Function) -> bool {
    let mut found = false;
    function.body.walk_expressions(&mut |expr| {
        if let ExprKind::Builtin(id, _) = expr.kind {
            found |= queried_space(&module.builtins[id]).is_some();
        }
    });
    found
}

/// Leaves only the questions that a tag must answer at run time.
pub fn answer(module: &Module, shapes: &Shapes, solution: &Solution, function: &mut Function) {
    let mut slots = solution.system.expressions.iter();
    let mut previous = Shape::EMPTY;
    function.body.walk_expressions_mut(&mut |expr| {
        // The only operand of a question comes just before it.
        let facts = shapes.facts(previous);
        previous = slots.next().map(|&slot| solution.slots[slot]).unwrap_or_default();
        if let ExprKind::Builtin(id, arguments) = &mut expr.kind
            && let Some(asked) = queried_space(&module.builtins[*id])
            && (!facts.is_tagged() || facts.spaces().all(|space| space != asked))
        {
            let value = Expr::integer((facts.space() == Some(asked)).into(), expr.ty.clone());
            *expr = build::after(arguments[0].take(), value);
        }
    });
    function.body.walk_expressions_mut(&mut fold);
    prune(&mut function.body);
}

fn truth(expr: &Expr) -> Option<bool> {
    match &expr.kind {
        ExprKind::Integer(value @ (0 | 1), _) => Some(*value == 1),
        ExprKind::Cast { operand, .. } => truth(operand),
        _ => None,
    }
}

fn fold(expr: &mut Expr) {
    let folded = match &mut expr.kind {
        ExprKind::Unary(UnaryOp::Not, operand) => {
            truth(operand).map(|value| build::boolean(!value))
        }
        ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => truth(left)
            .map(|value| if value == (*op == BinaryOp::Or) { left.take() } else { right.take() }),
        ExprKind::Conditional(condition, yes, no) => {
            truth(condition).map(|value| if value { yes.take() } else { no.take() })
        }
        _ => None,
    };
    if let Some(folded) = folded {
        *expr = folded;
    }
}

fn prune(block: &mut Block) {
    let mut kept = Vec::new();
    let mut pending: Vec<Stmt> = block.statements.drain(..).rev().collect();
    while let Some(mut statement) = pending.pop() {
        let has_entries = has_entries(&statement);
        match &mut statement.kind {
            StmtKind::If { condition, then, otherwise } => match truth(condition) {
                Some(value) if !has_entries => {
                    let taken = if value { Some(std::mem::take(then)) } else { otherwise.take() };
                    pending.extend(taken.unwrap_or_default().statements.into_iter().rev());
                    continue;
                }
                _ => std::iter::once(then).chain(otherwise).for_each(prune),
            },
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => prune(body),
            StmtKind::Loop(repeat) => prune(&mut repeat.body),
            StmtKind::Return(_) if !pending.iter().any(self::has_entries) => pending.clear(),
            _ => {}
        }
        kept.push(statement);
    }
    block.statements = kept;
}

/// Whether control can jump into a statement.
fn has_entries(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Label(_) | StmtKind::Case(_))
        || statement.blocks().any(Block::has_labels)
}
