//! Barriers in the shapes that PoCL 3.1 and 7.1 get right.
//!
//! PoCL turns the code between two barriers into a loop over the work-items. Before that, its
//! `BarrierTailReplication` copies what follows a join once for each jump to it. If both sides of a
//! branch on the thread jump there, they reach different copies of the next barrier, and all
//! work-items go as the first does. So each way has one jump to a join: `ways` and `loops` see to
//! that, and `masking/joins.rs` keeps the optimiser from threading jumps through the join.
//!
//! PoCL 7.1's default method repeats loads after barriers, instead of keeping their values, and
//! miscompiles some loops. So every kernel with a barrier asks for its `cbs` method.
//!
//! PoCL 3.1 and 5.0 lack a sound one. They get some loops wrong in which a way ends so, or whose
//! condition or step has a barrier, unless clang has not optimised them.

mod loops;
mod ways;

use std::mem;

use rustc_hash::FxHashMap;

use super::scratch::Support;
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, Function, FunctionId, Module, Stmt, StmtKind, Type, build,
};
use crate::marks::Group;

/// Takes masked functions, callees first, in which all work-items reach each barrier together.
pub fn normalise(module: &mut Module, order: &[FunctionId], support: &Support) {
    let mut waiting = FxHashMap::default();
    for &id in order {
        let mut function = mem::take(&mut module.functions[id]);
        let barriers = Barriers { module, waiting: &waiting, support };
        if barriers.are_in_block(&function.body) {
            barriers.end_ways(&mut function);
            let ends_a_way = barriers.ends_a_way(&function.body);
            function.is_kept_as_written = barriers.needs_no_optimisation(&function);
            barriers.close_jumps_back(&mut function.body);
            function.body.walk_statements_mut(&mut |statement| {
                if let StmtKind::Loop(repeat) = &mut statement.kind {
                    if barriers.is_open(repeat) {
                        barriers.close(repeat);
                    }
                    if let Some(unroll) = &mut repeat.unroll {
                        unroll.repeats_barriers = unroll.count.is_none_or(|it| it > 1)
                            && barriers.are_in_block(&repeat.body);
                    }
                }
                debug_assert!(barriers.has_tested_shape(statement), "{statement:?}");
            });
            super::barriers::drop_repeated(module, support.join, &mut function);
            if function.is_kept_as_written {
                let first = build::call_builtin(support.plain_jumps, Vec::new(), Type::Void);
                function.body.statements.insert(0, first.into_statement());
            }
            function.kernel.iter_mut().for_each(|kernel| kernel.needs_pocl_cbs = true);
            waiting.insert(id, ends_a_way);
        }
        module.functions[id] = function;
    }
}

struct Barriers<'m> {
    module: &'m Module,
    /// The functions that have any, and whether a `cu2cl_end_way()` is among them.
    waiting: &'m FxHashMap<FunctionId, bool>,
    support: &'m Support,
}

impl Barriers<'_> {
    fn ends_a_way(&self, block: &Block) -> bool {
        block.contains_expression(|expr| match expr.kind {
            ExprKind::Builtin(id, _) => id == self.support.end_way,
            ExprKind::Call(id, _) => self.waiting.get(&id) == Some(&true),
            _ => false,
        })
    }

    fn needs_no_optimisation(&self, function: &Function) -> bool {
        function.callees().iter().any(|&id| self.module.functions[id].is_kept_as_written)
            || function.body.contains_statement(|statement| {
                let StmtKind::Loop(repeat) = &statement.kind else { return false };
                let mut header = repeat.condition.iter().chain(&repeat.step);
                self.ends_a_way(&repeat.body)
                    || header.any(|it| self.are_in(it) && !self.is_loop_vote(it))
            })
    }

    /// The condition that masking gives to a loop that work-items leave at different times.
    fn is_loop_vote(&self, condition: &Expr) -> bool {
        let votes = [Group::Warp, Group::Block].map(|group| self.support.any_active(group));
        matches!(condition.kind, ExprKind::Builtin(id, _) if votes.contains(&id))
    }

    /// No loop is open, and no `switch` around a barrier is left for the device to decide.
    fn has_tested_shape(&self, statement: &Stmt) -> bool {
        match &statement.kind {
            StmtKind::Loop(repeat) => !self.is_open(repeat),
            StmtKind::Switch { value, body } => {
                self.module.literal_value(value).is_some() || !self.are_in_block(body)
            }
            _ => true,
        }
    }

    fn join(&self) -> Expr {
        Expr::new(ExprKind::Builtin(self.support.join, Vec::new()), Type::Void, Default::default())
    }

    fn is_barrier(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Builtin(id, _)
            if id == self.support.join || self.module.builtins[id].marks.collective().is_some())
    }

    fn are_in(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |part| {
            found |= self.is_barrier(part)
                || matches!(part.kind, ExprKind::Call(id, _) if self.waiting.contains_key(&id));
        });
        found
    }

    fn are_in_block(&self, block: &Block) -> bool {
        let mut found = false;
        block.walk_statements(&mut |it| it.each_expression(&mut |it| found |= self.are_in(it)));
        found
    }
}

/// Whether a statement has no branch and no call.
fn is_arithmetic(statement: &Stmt) -> bool {
    use ExprKind::{Binary, Builtin, Call, Conditional};
    let mut is_plain =
        matches!(statement.kind, StmtKind::Empty | StmtKind::Expr(_) | StmtKind::Declare(_));
    statement.each_expression(&mut |expr| {
        expr.walk(&mut |part| {
            is_plain &= !matches!(
                part.kind,
                Binary(BinaryOp::And | BinaryOp::Or, ..) | Builtin(..) | Call(..) | Conditional(..)
            );
        });
    });
    is_plain
}
