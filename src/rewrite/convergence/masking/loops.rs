//! Loops. One that work-items leave at different times goes on until a vote finds nobody in it.
//!
//! Such a loop is always `do { … } while (vote)`: PoCL 3.1 miscompiles `while (vote) { … }`.

use super::super::levels::Level;
use super::super::module_info::continues;
use super::super::uniformity::Exit;
use super::Masker;
use super::output::Output;
use crate::ir::{BinaryOp, Block, Expr, ExprKind, Loop, LoopForm, Stmt, StmtKind, Type};
use crate::marks::Group;

impl<'m> Masker<'_, 'm> {
    pub(super) fn repeat(&mut self, statement: &'m Stmt, repeat: &'m Loop, output: &mut Output) {
        let mut before = Output::default();
        if let Some(init) = &repeat.init {
            self.statement(init, &mut before);
        }
        let mut before = before.into_statements();
        let rebuilt = if self.facts.exit(Exit::Break(statement.id())).is_uniform() {
            let init =
                before.pop_if(|it| matches!(it.kind, StmtKind::Declare(_) | StmtKind::Expr(_)));
            Loop { init, ..self.uniform_loop(statement, repeat, &mut before) }
        } else {
            self.voting_loop(statement, repeat, &mut before)
        };
        let mut rebuilt = Stmt::new(StmtKind::Loop(Box::new(rebuilt)), statement.span);
        if !before.is_empty() {
            before.push(rebuilt);
            rebuilt = Stmt::new(StmtKind::Block(before.into()), statement.span);
        }
        output.push(rebuilt);
    }

    /// All work-items keep count, active or not, so the loop keeps its form.
    fn uniform_loop(
        &mut self,
        statement: &'m Stmt,
        repeat: &'m Loop,
        before: &mut Vec<Stmt>,
    ) -> Loop {
        let exit = Exit::Break(statement.id());
        let mut setup = Output::default();
        let mut condition = repeat.condition.as_ref().map(|it| self.for_all(it, &mut setup));
        if self.guard().is_some() && self.facts.exit(exit) > Level::Fixed {
            // The bounds may be senseless when no thread was meant to get here.
            let is_block_wide = !self.is_in_warp_loop && self.holds_barrier(&self.source.body);
            let vote = self.vote(if is_block_wide { Group::Block } else { Group::Warp });
            let any = Expr::local(self.declare_flag("any_active", vote, &mut setup), Type::BOOL);
            condition =
                Some(condition.into_iter().fold(any, |any, it| any.binary(BinaryOp::And, it)));
        }
        before.extend(setup.into_statements());

        let mut body = Output::default();
        self.enter(exit, None, &mut body);
        self.iteration(statement, repeat, &mut body);
        let step = repeat.step.as_ref().and_then(|step| {
            if self.guard().is_none() {
                return Some(self.for_all(step, &mut body));
            }
            if self.is_for_all(step) {
                return Some(step.clone());
            }
            self.effect(step, &mut body);
            None
        });
        self.scopes.pop();
        let body = Block { statements: body.into_statements(), is_bare: repeat.body.is_bare };
        Loop {
            form: repeat.form,
            init: None,
            condition,
            step,
            body,
            unroll: repeat.unroll,
            may_wait: false,
        }
    }

    fn voting_loop(
        &mut self,
        statement: &'m Stmt,
        repeat: &'m Loop,
        before: &mut Vec<Stmt>,
    ) -> Loop {
        let mut setup = Output::default();
        let enters = match repeat.condition.as_ref().filter(|_| repeat.form != LoopForm::DoWhile) {
            Some(condition) => self.test(condition, &mut setup),
            None => self.activity(),
        };
        let in_loop = self.declare_flag("in_loop", enters, &mut setup);
        before.extend(setup.into_statements());

        let group = self.collectives.in_statement(statement).unwrap_or(Group::Warp);
        let was_in_warp_loop = self.is_in_warp_loop;
        self.is_in_warp_loop |= group == Group::Warp;
        let mut body = Output::default();
        let vote = self.under(in_loop, Some(Exit::Break(statement.id())), |this| {
            this.iteration(statement, repeat, &mut body);
            if let Some(step) = &repeat.step {
                this.effect(step, &mut body);
            }
            if let Some(condition) = &repeat.condition {
                let stays = this.test(condition, &mut body);
                body.push(Expr::local(in_loop, Type::BOOL).assign(stays).into_statement());
            }
            this.vote(group)
        });
        self.is_in_warp_loop = was_in_warp_loop;
        let (form, body) = (LoopForm::DoWhile, body.into_statements().into());
        Loop {
            form,
            init: None,
            condition: Some(vote),
            step: None,
            body,
            unroll: None,
            may_wait: false,
        }
    }

    /// The loop's body, with a flag of its own if only some work-items `continue`.
    fn iteration(&mut self, statement: &'m Stmt, repeat: &'m Loop, output: &mut Output) {
        let exit = Exit::Continue(statement.id());
        let needs_flag = !self.facts.exit(exit).is_uniform() && continues(&repeat.body);
        self.enter(exit, needs_flag.then_some("in_turn"), output);
        self.block_into(&repeat.body, output);
        self.scopes.pop();
    }

    /// Whether any work-item is active.
    fn vote(&self, group: Group) -> Expr {
        let call = ExprKind::Builtin(self.support.any_active(group), vec![self.activity()]);
        Expr::new(call, Type::BOOL, self.activity().span)
    }
}
