//! A quick look for what a wait needs, which spares most kernels the analysis.

use rustc_hash::FxHashSet;

use crate::ir::{Expr, ExprKind, FunctionId, Loop, Marks, Module, Stmt, StmtKind};
use crate::marks::Intrinsic;

/// The functions that may, inside a loop, use `volatile` memory, a fence or an atomic's result,
/// or that have an idle loop.
pub fn in_loops(module: &Module) -> FxHashSet<FunctionId> {
    let (mut anywhere, mut in_loops) = (FxHashSet::default(), FxHashSet::default());
    for id in module.callee_first(&module.roots) {
        let may_poll = |expr: &Expr| match expr.kind {
            ExprKind::Call(callee, _) => anywhere.contains(&callee),
            _ => {
                let intrinsic = marks(module, expr).and_then(|marks| marks.intrinsic);
                matches!(
                    intrinsic,
                    Some(Intrinsic::Atomic(_) | Intrinsic::Fence(_) | Intrinsic::Sleep)
                ) || module.is_volatile(expr)
            }
        };
        let polls = |statement: &Stmt| {
            uses(module, statement, may_poll)
                || matches!(&statement.kind, StmtKind::Loop(repeat) if is_idle(repeat))
        };
        let calls_loop = |expr: &Expr| matches!(expr.kind, ExprKind::Call(callee, _) if in_loops.contains(&callee));
        let body = &module.functions[id].body;
        let is_polling = body.contains_statement(polls);
        let has_loop = is_polling
            && body.contains_statement(|statement| match &statement.kind {
                StmtKind::Label(_) => true,
                StmtKind::Loop(repeat)
                    if polls(statement) || repeat.body.contains_statement(polls) =>
                {
                    true
                }
                _ => uses(module, statement, calls_loop),
            });
        anywhere.extend(is_polling.then_some(id));
        in_loops.extend(has_loop.then_some(id));
    }
    in_loops
}

/// Whether a loop changes nothing, so that only another thread can end it, as in `while (!*flag) {}`.
pub fn is_idle(repeat: &Loop) -> bool {
    let changes = |expr: &Expr| match &expr.kind {
        ExprKind::Call(_, arguments) | ExprKind::Builtin(_, arguments) => {
            arguments.iter().any(|it| it.ty.as_scalar().is_none())
        }
        _ => expr.assigned_place().is_some(),
    };
    let has_output = |it: &Stmt| matches!(&it.kind, StmtKind::Asm(asm) if !asm.outputs.is_empty());
    let mut head = repeat.condition.iter().chain(&repeat.step);
    // `do … while (0)` never turns.
    !matches!(repeat.condition, Some(Expr { kind: ExprKind::Integer(0, _), .. }))
        && !head.any(|it| it.contains(changes))
        && !repeat.body.contains_expression(changes)
        && !repeat.body.contains_statement(has_output)
}

/// Whether one of a statement's own expressions passes the test. An atomic operation whose result
/// is dropped does not count.
fn uses(module: &Module, statement: &Stmt, test: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    let mut visit = |expr: &Expr| found = found || expr.contains(&test);
    match &statement.kind {
        StmtKind::Expr(call) if marks(module, call).is_some_and(|it| it.atomic().is_some()) => {
            call.each_operand(&mut visit)
        }
        _ => statement.each_expression(&mut visit),
    }
    found
}

fn marks<'m>(module: &'m Module, call: &Expr) -> Option<&'m Marks> {
    match call.kind {
        ExprKind::Builtin(id, _) => Some(&module.builtins[id].marks),
        ExprKind::Call(id, _) => Some(&module.functions[id].origin.marks),
        _ => None,
    }
}
