//! Barriers in the shapes that PoCL 3.1 and 7.1 get right.
//!
//! PoCL turns the code between two barriers into a loop over the work-items. Before that, its
//! `BarrierTailReplication` copies what follows a join once for each jump to it. If both sides of a
//! branch on the thread jump there, they reach different copies of the next barrier, and all
//! work-items go as the first does. So each way has one jump to a join: `ways` and `loops` see to
//! that, and `masking/joins.rs` keeps the optimiser from threading jumps through the join.
//!
//! PoCL 7.1's default method also miscompiles `do … while` around a barrier, even where every
//! work-item takes the same turns. Kernels that have such a loop ask for its `cbs` method.
//!
//! Both versions still get some kernels wrong in which a way ends so, or a loop's condition or step
//! has a barrier. Those ask for `cbs` too. PoCL 3.1 lacks it; its faults are in the loops, and go
//! away if clang has not optimised them.

mod loops;
mod ways;

use std::mem;

use rustc_hash::FxHashSet;

use super::module_info::holds_barrier;
use super::scratch::Support;
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, FunctionId, LoopForm, Module, Stmt, StmtKind, Type,
};

/// `order` has callees first.
pub fn mark_kernels(module: &mut Module, order: &[FunctionId]) {
    let (mut waiting, mut affected) = (FxHashSet::default(), FxHashSet::default());
    for &id in order {
        let function = &module.functions[id];
        let mut is_affected = function.callees().iter().any(|callee| affected.contains(callee));
        let mut in_header =
            function.callees().iter().any(|&callee| module.functions[callee].is_kept_as_written);
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Loop(repeat) = &statement.kind {
                let header = repeat.condition.iter().chain(&repeat.step);
                let header: Vec<_> = header.map(|it| it.clone().into_statement()).collect();
                in_header |= holds_barrier(module, &Block::from(header), &waiting);
            }
            if let StmtKind::Loop(repeat) = &statement.kind
                && repeat.form == LoopForm::DoWhile
            {
                let repeats = repeat
                    .condition
                    .as_ref()
                    .is_none_or(|test| module.literal_value(test) != Some(0));
                is_affected |= repeats && holds_barrier(module, &repeat.body, &waiting);
            }
        });
        waiting.extend(holds_barrier(module, &function.body, &waiting).then_some(id));
        affected.extend(is_affected.then_some(id));
        module.functions[id].is_kept_as_written = in_header;
        if let Some(kernel) = &mut module.functions[id].kernel {
            kernel.needs_pocl_cbs = is_affected || in_header;
        }
    }
}

/// Takes masked functions, in which all work-items reach each barrier together.
pub fn normalise(module: &mut Module, order: &[FunctionId], support: &Support) {
    let (mut waiting, mut ending_ways) = (FxHashSet::default(), FxHashSet::default());
    for &id in order {
        let mut function = mem::take(&mut module.functions[id]);
        let barriers = Barriers { module, waiting: &waiting, support };
        if barriers.are_in_block(&function.body) {
            barriers.end_ways(&mut function);
            barriers.close_jumps_back(&mut function.body);
            function.body.walk_statements_mut(&mut |statement| {
                if let StmtKind::Loop(repeat) = &mut statement.kind
                    && barriers.is_open(repeat)
                {
                    barriers.close(repeat);
                }
                debug_assert!(barriers.has_tested_shape(statement), "{statement:?}");
            });
            super::barriers::drop_repeated(module, support.join, &mut function);
            let ends_a_way = |block: &Block| ends_a_way(block, support, &ending_ways);
            let mut is_kept =
                function.callees().iter().any(|&it| module.functions[it].is_kept_as_written);
            function.body.walk_statements(&mut |statement| {
                is_kept |= matches!(&statement.kind, StmtKind::Loop(it) if ends_a_way(&it.body));
            });
            function.is_kept_as_written |= is_kept;
            if ends_a_way(&function.body) {
                ending_ways.insert(id);
                function.kernel.iter_mut().for_each(|kernel| kernel.needs_pocl_cbs = true);
            }
            if function.is_kept_as_written {
                let kind = ExprKind::Builtin(support.join_as_written, Vec::new());
                function
                    .body
                    .statements
                    .insert(0, Expr { kind, ..barriers.join() }.into_statement());
            }
            waiting.insert(id);
        } else {
            function.is_kept_as_written = false;
        }
        module.functions[id] = function;
    }
}

fn ends_a_way(block: &Block, support: &Support, known: &FxHashSet<FunctionId>) -> bool {
    let mut found = false;
    block.walk_expressions(&mut |expr| match expr.kind {
        ExprKind::Builtin(id, _) => found |= id == support.end_way,
        ExprKind::Call(id, _) => found |= known.contains(&id),
        _ => {}
    });
    found
}

struct Barriers<'m> {
    module: &'m Module,
    /// The functions that have any.
    waiting: &'m FxHashSet<FunctionId>,
    support: &'m Support,
}

impl Barriers<'_> {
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
                || matches!(part.kind, ExprKind::Call(id, _) if self.waiting.contains(&id));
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
