//! Loops. C has only expressions in a loop's header, so a condition that needs statements moves to
//! the top of the body, and a step or a `do` loop's condition to its end and before each `continue`.

use std::ops::Range;

use super::lifetimes::ScopeKind;
use crate::ir::{self, LoopForm, StmtKind, build};
use crate::lower::{Lowerer, STATEMENT_COST};
use crate::sema::checked::tree::{Expr, Loop};

/// What must run at the end of each round.
#[derive(Clone)]
pub enum Epilogue<'p> {
    Nothing,
    Step(&'p Expr),
    /// The condition, and the variable that the loop tests in its place.
    Test(&'p Expr, ir::Expr),
}

impl<'p> Lowerer<'p> {
    pub(super) fn repeat(&mut self, repeat: &'p Loop, end: u32) {
        let statements = self.scoped(end, |this| {
            let (mut before, ()) =
                this.capture(|this| repeat.init.iter().for_each(|init| this.statement(init)));
            let mut init = None;
            if repeat.form == LoopForm::For
                && !this.has_cleanups(this.frame.control.scopes.len() - 1)
            {
                (before, init) = split_init(before);
            }
            this.emit_all(before);
            let lowered = this.iterations(repeat, init);
            this.emit(StmtKind::Loop(Box::new(lowered)));
        });
        self.emit_block(statements);
    }

    fn iterations(&mut self, repeat: &'p Loop, init: Option<ir::Stmt>) -> ir::Loop {
        let (mut top, mut condition) = self
            .capture(|this| repeat.condition.as_ref().map(|condition| this.full_value(condition)));
        let (step, ()) =
            self.capture(|this| repeat.step.iter().for_each(|step| this.full_effect(step)));
        let (step, mut epilogue) = match (build::as_expression(step), &repeat.step) {
            (Err(statements), Some(step)) if !statements.is_empty() => (None, Epilogue::Step(step)),
            (step, _) => (step.ok(), Epilogue::Nothing),
        };
        if let Some(written) = repeat.condition.as_ref().filter(|_| !top.is_empty()) {
            if repeat.form == LoopForm::DoWhile {
                top.clear();
                let again = self.declare("again", ir::Type::BOOL, None);
                epilogue = Epilogue::Test(written, again.clone());
                condition = Some(again);
            } else if let Some(condition) = condition.take() {
                let leave = vec![ir::Stmt::new(StmtKind::Break, self.frame.span)];
                top.push(ir::Stmt::new(
                    build::folded_if(condition, Vec::new(), leave),
                    self.frame.span,
                ));
            }
        }
        let mut body =
            self.in_scope(ScopeKind::Loop(epilogue.clone()), |this| this.block(&repeat.body));
        body.statements.splice(0..0, top);
        if !ir::ends_in_jump(&body.statements) {
            body.statements.extend(self.capture(|this| this.epilogue(epilogue)).0);
        }
        if repeat.form != LoopForm::For {
            condition.get_or_insert(build::boolean(true));
        }
        ir::Loop {
            form: repeat.form,
            init,
            condition,
            step,
            body,
            unroll: repeat.unroll.map(|count| ir::Unroll { count, ..ir::Unroll::default() }),
            may_wait: false,
        }
    }

    fn epilogue(&mut self, epilogue: Epilogue<'p>) {
        match epilogue {
            Epilogue::Nothing => {}
            _ if !self.may_copy(STATEMENT_COST, self.frame.span) => {}
            Epilogue::Step(step) => self.full_effect(step),
            Epilogue::Test(condition, again) => {
                self.full_expression(|this| this.initialise(again, condition));
            }
        }
    }

    pub(super) fn leave_loop_or_switch(&mut self) {
        let is_target = |kind: &ScopeKind| matches!(kind, ScopeKind::Loop(_) | ScopeKind::Switch);
        self.leave_scopes(
            self.frame.control.scopes.iter().rposition(|scope| is_target(&scope.kind)).unwrap_or(0),
        );
        self.emit(StmtKind::Break);
    }

    pub(super) fn continue_loop(&mut self) {
        let target =
            self.frame.control.scopes.iter().enumerate().rev().find_map(|(depth, scope)| {
                match &scope.kind {
                    ScopeKind::Loop(epilogue) => Some((depth, epilogue.clone())),
                    _ => None,
                }
            });
        if let Some((depth, epilogue)) = target {
            self.leave_scopes(depth);
            self.epilogue(epilogue);
        }
        self.emit(StmtKind::Continue);
    }

    /// Emits some work for each index of an array.
    pub fn for_each_index(
        &mut self,
        indices: Range<u64>,
        is_reversed: bool,
        work: &mut dyn FnMut(&mut Self, ir::Expr),
    ) {
        if indices.end <= indices.start + 1 {
            return indices.for_each(|index| work(self, build::int(index)));
        }
        let ty = build::int(indices.end).ty;
        let id = self.variable("i", ty.clone());
        let index = self.local(id);
        self.fix(&index);
        let (statements, ()) = self.capture(|this| work(this, index.clone()));
        if statements.is_empty() {
            return;
        }
        let body = ir::Block { statements, is_bare: true };
        self.emit(StmtKind::Loop(build::count(id, ty, indices, is_reversed, body).into()));
    }
}

/// The statements that must come before a `for`, and the one that fits in its header.
fn split_init(statements: Vec<ir::Stmt>) -> (Vec<ir::Stmt>, Option<ir::Stmt>) {
    match build::as_expression(statements) {
        Ok(expr) => (Vec::new(), Some(expr.into_statement())),
        Err(mut statements) => {
            let init = statements.pop_if(|last| matches!(last.kind, StmtKind::Declare(_)));
            (statements, init)
        }
    }
}
