//! Gives zero to each variable that may be read before it is set.
//!
//! CUDA code does that on purpose: one lane sets `base`, and all pass it to `__shfl_sync`. nvcc lets
//! the others pass whatever their register holds. Compilers built on clang take such a call for
//! unreachable, and conclude that every lane set it.

use rustc_hash::FxHashSet;

use super::Context;
use super::build::zero;
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, LocalId, LoopForm, Module, Stmt, StmtKind, Type, mark,
};

/// Larger arrays and structs stay in memory, where zeroing them would take time.
const LARGEST_ZEROED: u64 = 128;

pub fn run(module: &mut Module, _: &mut Context) {
    // These are set piece by piece, which is not followed here. To zero them all would clutter the
    // output, so it is done only where lanes have a reason to pass on what they never set.
    let has_shuffles = module.builtins.values().any(|it| mark(&it.marks, "shuffle").is_some());
    let functions: Vec<_> = module.functions.iter().map(|(id, _)| id).collect();
    for id in functions {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let mut flow = Flow::default();
        flow.block(&body);
        let zero_for = |local: LocalId| {
            let ty = &module.functions[id].locals[local].ty;
            let is_whole = matches!(ty, Type::Scalar(_) | Type::Pointer(_));
            let is_small = || (1..=LARGEST_ZEROED).contains(&module.size_and_alignment(ty).0);
            (flow.read_early.contains(&local) && (is_whole || has_shuffles && is_small()))
                .then(|| zero(ty))
        };
        body.walk_statements_mut(&mut |statement| {
            if let StmtKind::Declare(variables) = &mut statement.kind {
                for (local, value) in variables.iter_mut().filter(|(_, value)| value.is_none()) {
                    *value = zero_for(*local);
                }
            }
        });
        module.functions[id].body = body;
    }
}

/// Follows which variables are surely set, through one function in the order in which it runs.
#[derive(Default)]
struct Flow {
    unset: FxHashSet<LocalId>,
    /// Those that have left `unset`, in order, each with the `depth` at which it did.
    set: Vec<(usize, LocalId)>,
    /// How many branches that may not run are open.
    depth: usize,
    /// Taking a variable's address counts as reading it.
    read_early: FxHashSet<LocalId>,
}

impl Flow {
    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Declare(variables) => {
                for (local, value) in variables {
                    match value {
                        Some(value) => self.expression(value),
                        None => self.unset.extend([*local]),
                    }
                }
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.expression(condition);
                let by_then = FxHashSet::from_iter(self.perhaps(|flow| flow.block(then)));
                let by_otherwise =
                    self.perhaps(|flow| otherwise.iter().for_each(|it| flow.block(it)));
                by_otherwise
                    .iter()
                    .filter(|it| by_then.contains(it))
                    .for_each(|&it| self.assign(it));
            }
            StmtKind::Switch { value, body } => {
                self.expression(value);
                for case in body.statements.split(|it| matches!(it.kind, StmtKind::Case(_))) {
                    self.perhaps(|flow| case.iter().for_each(|it| flow.statement(it)));
                }
            }
            StmtKind::Loop(repeat) => {
                repeat.init.iter().for_each(|init| self.statement(init));
                let (before, after) = match repeat.form {
                    LoopForm::DoWhile => (&None, &repeat.condition),
                    LoopForm::For | LoopForm::While => (&repeat.condition, &repeat.step),
                };
                before.iter().for_each(|condition| self.expression(condition));
                self.perhaps(|flow| flow.block(&repeat.body));
                self.perhaps(|flow| after.iter().for_each(|it| flow.expression(it)));
            }
            // A jump may have passed any assignment.
            StmtKind::Label(_) => self.unset.extend(self.set.drain(..).map(|(_, local)| local)),
            _ => statement.each_expression(&mut |expr| self.expression(expr)),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Local(local) if self.unset.contains(local) => {
                self.read_early.extend([*local])
            }
            ExprKind::Assign(None, target, value) => {
                self.expression(value);
                match target.kind {
                    ExprKind::Local(local) => self.assign(local),
                    _ => self.expression(target),
                }
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.expression(left);
                self.perhaps(|flow| flow.expression(right));
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.expression(condition);
                self.perhaps(|flow| flow.expression(then));
                self.perhaps(|flow| flow.expression(otherwise));
            }
            _ => expr.each_operand(&mut |operand| self.expression(operand)),
        }
    }

    fn assign(&mut self, local: LocalId) {
        if self.unset.remove(&local) {
            self.set.push((self.depth, local));
        }
    }

    /// Follows code that may not run, and returns the variables that it would have set.
    fn perhaps(&mut self, follow: impl FnOnce(&mut Self)) -> Vec<LocalId> {
        self.depth += 1;
        follow(self);
        self.depth -= 1;
        let first_inner = self.set.partition_point(|&(depth, _)| depth <= self.depth);
        let inner: Vec<_> = self.set.drain(first_inner..).map(|(_, local)| local).collect();
        self.unset.extend(&inner);
        inner
    }
}
