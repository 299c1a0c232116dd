//! The ways back in loops that have barriers.
//!
//! `for (;;) { barrier(…); if (done) break; if (t > 9) a(); }` calls `a` in all work-items or in
//! none, as the optimiser gives each side of the last branch its own way back. So every way back
//! passes a barrier after its last branch, or else the test of a counter.

use rustc_hash::FxHashSet;

use super::super::module_info::continues;
use super::super::uniformity::labels as labels_of;
use super::{Barriers, is_arithmetic};
use crate::ir::build::after;
use crate::ir::{Block, Expr, ExprKind, Loop, LoopForm, StmtKind};

impl Barriers<'_> {
    pub(super) fn is_open(&self, repeat: &Loop) -> bool {
        let [in_condition, in_step] =
            [&repeat.condition, &repeat.step].map(|it| it.iter().any(|it| self.are_in(it)));
        if !in_condition && !in_step && !self.are_in_block(&repeat.body) {
            return false;
        }
        let is_do = repeat.form == LoopForm::DoWhile;
        let ending = if is_do { &repeat.condition } else { &repeat.step };
        if ending.as_ref().is_some_and(|it| self.begins_with_barrier(it)) {
            return false;
        }
        let is_counted = !in_condition && !in_step && tests_counter(repeat);
        continues(&repeat.body)
            || !(is_counted || is_do && in_condition || self.ends_with_barrier(&repeat.body))
    }

    pub(super) fn close(&self, repeat: &mut Loop) {
        if !continues(&repeat.body) {
            repeat.body.statements.push(self.join().into_statement());
        } else if repeat.form == LoopForm::DoWhile {
            repeat.condition = repeat.condition.take().map(|it| after(self.join(), it));
        } else {
            repeat.form = LoopForm::For;
            repeat.step = Some(repeat.step.take().map_or(self.join(), |it| after(self.join(), it)));
        }
    }

    /// Masking has refused the function unless all work-items jump together to a label that stands
    /// in a block with barriers.
    pub(super) fn close_jumps_back(&self, body: &mut Block) {
        let mut labels = FxHashSet::default();
        let mut note = |block: &Block| {
            let own: Vec<_> = labels_of(&block.statements).map(str::to_owned).collect();
            if !own.is_empty() && self.are_in_block(block) {
                labels.extend(own);
            }
        };
        note(body);
        body.walk_statements(&mut |statement| match &statement.kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => note(body),
            StmtKind::Loop(repeat) => note(&repeat.body),
            StmtKind::If { then, otherwise, .. } => {
                otherwise.iter().chain([then]).for_each(&mut note)
            }
            _ => {}
        });
        let mut passed = FxHashSet::default();
        body.expand_statements(&mut |statement, output| {
            match &statement.kind {
                StmtKind::Label(name) => passed.extend(labels.take(name)),
                StmtKind::Goto(name) if passed.contains(name) => {
                    output.push(self.join().into_statement());
                }
                _ => {}
            }
            output.push(statement);
        });
    }

    fn begins_with_barrier(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Comma(first, _) => self.is_barrier(first),
            _ => self.is_barrier(expr),
        }
    }

    /// Whether only arithmetic follows its last barrier.
    fn ends_with_barrier(&self, block: &Block) -> bool {
        let last = block.statements.iter().rfind(|statement| !is_arithmetic(statement));
        match last.map(|statement| &statement.kind) {
            Some(StmtKind::Expr(expr)) => self.is_barrier(expr),
            Some(StmtKind::Block(block)) => self.ends_with_barrier(block),
            _ => false,
        }
    }
}

/// Whether the condition reads a variable that the step changes, which keeps both after the body.
fn tests_counter(repeat: &Loop) -> bool {
    let (Some(condition), Some(step)) = (&repeat.condition, &repeat.step) else { return false };
    let mut changed = Vec::new();
    step.walk(&mut |part| {
        if let ExprKind::Assign(Some(_), target, _) | ExprKind::Step { target, .. } = &part.kind
            && let ExprKind::Local(id) = target.kind
        {
            changed.push(id);
        }
    });
    let mut found = false;
    condition
        .walk(&mut |it| found |= matches!(it.kind, ExprKind::Local(id) if changed.contains(&id)));
    found
}
