//! Drops the warp barriers and joins that have nothing between them and another barrier.
//!
//! After masking, all work-items reach each barrier and a warp's waits for all its lanes. So one
//! that stands next to another orders nothing more.

use std::mem;

use super::module_info::ModuleInfo;
use crate::ir::{Block, BuiltinId, Expr, ExprKind, Function, Module, Stmt, StmtKind};
use crate::marks::Collective;

pub fn drop_repeated(module: &Module, join: BuiltinId, function: &mut Function) {
    let (info, body) = (ModuleInfo::new(module), &mut function.body);
    let is_join = |statement: &Stmt| matches!(statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Builtin(id, _), .. }) if id == join);
    body.statements.pop_if(|last| function.kernel.is_some() && is_join(last));
    let thin = |block: &mut Block| drop_in_block(&info, block, is_join);
    thin(body);
    body.walk_statements_mut(&mut |statement| match &mut statement.kind {
        StmtKind::Block(body) | StmtKind::Switch { body, .. } => thin(body),
        StmtKind::Loop(repeat) => thin(&mut repeat.body),
        StmtKind::If { then, otherwise, .. } => {
            otherwise.iter_mut().chain([then]).for_each(thin);
        }
        _ => {}
    });
}

fn drop_in_block(info: &ModuleInfo, block: &mut Block, is_join: impl Fn(&Stmt) -> bool) {
    let is_warp = |statement: &Stmt| {
        let mut is_bare = [Collective::WarpBarrier, Collective::Convergence]
            .into_iter()
            .any(|kind| info.is_barrier(statement, kind));
        statement.each_expression(&mut |call| {
            call.each_operand(&mut |mask| is_bare = is_bare && info.is_speculatable(mask));
        });
        is_bare
    };
    let is_block = |statement: &Stmt| info.is_barrier(statement, Collective::Barrier);
    block.statements.dedup_by(|next, last| {
        let is_repeated = (is_warp(last) && (is_warp(next) || is_block(next)))
            || (is_block(last) && is_warp(next))
            || (is_join(last) && is_block(next));
        if is_repeated {
            last.comments.before.append(&mut next.comments.before);
            if is_block(next) {
                mem::swap(&mut last.kind, &mut next.kind);
            }
        }
        is_repeated
    });
}
