//! Statements, and which reads decide whether each runs.

use super::steps::changed_variables;
use super::{Flow, Frame};
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, Function, FunctionId, Loop, LoopForm, Stmt, StmtKind,
};
use crate::marks::Scope;
use crate::rewrite::interface::access::facts::{Memory, Value};
use crate::rewrite::interface::access::loops::Passed;
use crate::rewrite::interface::access::polling::is_idle;
use crate::rewrite::interface::access::strides::Strides;
use crate::rewrite::interface::access::turns::Turns;
use crate::source::Span;

impl Flow<'_> {
    pub(super) fn function(&mut self, id: FunctionId, frame: Frame) -> Frame {
        let function = &self.module.functions[id];
        self.changed.entry(id).or_insert_with(|| changed_variables(function));
        let frame = Frame { function: Some(id), at_return: Passed::ALL, ..frame };
        let (caller, guards) = (std::mem::replace(&mut self.frame, frame), self.guards.len());
        if let Some(span) = backward_goto(function) {
            self.enter_loop(None, span);
        }
        self.block(function, &function.body);
        self.passed = self.passed.meet(self.frame.at_return);
        self.guards.truncate(guards);
        std::mem::replace(&mut self.frame, caller)
    }

    fn block(&mut self, function: &Function, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(function, statement));
    }

    fn statement(&mut self, function: &Function, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => _ = self.value(expr),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let Some(initializer) = initializer else { continue };
                    let value = self.assigned(initializer);
                    self.bind(self.frame.call, function, *id, &value);
                    self.note_sign(Memory::Local(self.frame.call, *id), initializer);
                }
            }
            StmtKind::Block(body) => self.block(function, body),
            StmtKind::If { condition, then, otherwise } => {
                let (condition, before) = (self.value(condition), self.passed);
                let then_jumps = self.branch(&condition, |flow| flow.block(function, then));
                let (after_then, opposite) =
                    (std::mem::replace(&mut self.passed, before), condition.reversed());
                let otherwise_jumps = otherwise
                    .as_ref()
                    .is_some_and(|it| self.branch(&opposite, |flow| flow.block(function, it)));
                self.passed = self.passed.meet(after_then);
                // Where only one side jumps, what follows is part of the other.
                if then_jumps != otherwise_jumps {
                    self.guard(if then_jumps { &opposite } else { &condition });
                }
            }
            StmtKind::Switch { value, body } => {
                let value = self.value(value).without_trend();
                let outer = std::mem::replace(&mut self.frame.is_in_switch, true);
                self.branch(&value, |flow| flow.conditionally(|flow| flow.block(function, body)));
                self.frame.is_in_switch = outer;
            }
            StmtKind::Loop(repeat) => self.repeat(function, statement, repeat),
            StmtKind::Continue => {
                self.frame.jumps += 1;
                self.frame.at_continue = self.frame.at_continue.meet(self.passed);
                self.passed = Passed::ALL;
            }
            StmtKind::Break if self.frame.is_in_switch => self.frame.jumps += 1,
            StmtKind::Break => self.leave(1),
            StmtKind::Return(Some(result)) => {
                let value = self.outcome(result);
                self.note_sign(Memory::Result(self.frame.call), result);
                let place = self.whole(Memory::Result(self.frame.call), &result.ty);
                self.store(&place, &result.ty, value);
                self.leave(usize::MAX);
            }
            StmtKind::Return(None) | StmtKind::Goto(_) => self.leave(usize::MAX),
            StmtKind::Asm(asm) => self.asm(statement.id(), asm),
            StmtKind::Case(_) | StmtKind::Label(_) => self.passed = Passed::default(),
            StmtKind::Empty | StmtKind::DeclareGlobal(_) => {}
        }
    }

    fn guard(&mut self, condition: &Value) {
        for read in condition.reads() {
            if !self.guards.contains(&read) {
                self.guards.push(read);
            }
        }
    }

    /// Visits code that runs if a condition holds, and tells whether it has a jump. If so, the
    /// condition also decides whether what follows runs.
    fn branch(&mut self, condition: &Value, visit: impl FnOnce(&mut Self)) -> bool {
        let (guards, jumps) = (self.guards.len(), self.frame.jumps);
        self.guard(condition);
        visit(self);
        let (inner, has_jump) = (self.guards.split_off(guards), self.frame.jumps != jumps);
        self.guards.extend(inner.iter().filter(|_| has_jump).map(|read| read.trending(|_| None)));
        has_jump
    }

    fn repeat(&mut self, function: &Function, statement: &Stmt, repeat: &Loop) {
        repeat.init.iter().for_each(|init| self.statement(function, init));
        let id = self.enter_loop(Some(statement.id()), statement.span);
        let outer = (std::mem::take(&mut self.passed), self.frame.at_continue);
        self.frame.at_continue = Passed::ALL;
        let (guards, jumps, far_jumps) =
            (self.guards.len(), self.frame.jumps, self.frame.far_jumps);
        let is_in_switch = std::mem::take(&mut self.frame.is_in_switch);
        let strides = self
            .strides
            .entry(statement.id())
            .or_insert_with(|| Strides::of(function, repeat).into())
            .clone();
        let may_stay = strides.amounts.iter().any(|amount| self.sign(amount).is_none());
        self.loops.note_course(id, strides.may_come_round || may_stay);
        let outer_strides = self.frame.strides.replace((id, strides));
        if is_idle(repeat) {
            self.loops.note_fence(id, Scope::Block);
        }
        let reads_back = reads_back(repeat);
        if let Some(condition) = &repeat.condition {
            let condition = self.loop_condition(condition);
            self.loops.note_exit(id, condition.reversed().reads().filter(|_| !reads_back));
            self.guard(&condition);
        }
        repeat.step.iter().for_each(|step| _ = self.value(step));
        self.block(function, &repeat.body);
        self.loops.note_iteration(id, self.passed.meet(self.frame.at_continue));
        if self.loops.has_update(id) {
            let turns = self.turns.entry(statement.id()).or_insert_with(|| {
                self.contents.has_grown = true;
                Turns::of(self.module, function, repeat)
            });
            self.loops.note_retries(id, turns);
        }
        (self.passed, self.frame.at_continue) = outer;
        self.frame.loops.pop();
        self.frame.strides = outer_strides;
        self.frame.is_in_switch = is_in_switch;
        if self.frame.far_jumps == far_jumps {
            self.guards.truncate(guards);
            self.frame.jumps = jumps;
        }
    }

    /// A path that skips the second operand of its `&&` leaves the loop.
    fn loop_condition(&mut self, condition: &Expr) -> Value {
        match &condition.kind {
            ExprKind::Binary(BinaryOp::And, left, right) => {
                self.loop_condition(left).and(self.loop_condition(right))
            }
            _ => self.value(condition),
        }
    }

    /// Visits code that some paths skip.
    pub(super) fn conditionally<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.passed;
        let result = visit(self);
        self.passed = before;
        result
    }

    /// A jump out of at most so many loops.
    fn leave(&mut self, count: usize) {
        self.frame.jumps += 1;
        if count > 1 {
            self.frame.far_jumps += 1;
            self.frame.at_return = self.frame.at_return.meet(self.passed);
        }
        self.passed = Passed::ALL;
        for &id in self.frame.loops.iter().rev().take(count) {
            self.loops.note_exit(id, self.guards.iter().copied());
        }
    }
}

/// Whether it is `do { … place = value; } while (place != value)`, which goes on only if another
/// thread's store came later. Lanes in lock step take turns so.
fn reads_back(repeat: &Loop) -> bool {
    let Some(Expr { kind: ExprKind::Binary(BinaryOp::NotEqual, place, value), .. }) =
        &repeat.condition
    else {
        return false;
    };
    let mut statements = repeat.body.statements.iter().rev();
    let last = statements.find(|it| {
        !matches!(
            it.kind,
            StmtKind::Empty | StmtKind::Expr(Expr { kind: ExprKind::Builtin(..), .. })
        )
    });
    repeat.form == LoopForm::DoWhile
        && matches!(last.map(|it| &it.kind), Some(StmtKind::Expr(Expr { kind: ExprKind::Assign(None, target, stored), .. })) if are_alike(target, place) && are_alike(stored, value))
}

fn are_alike(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    match (&a.kind, &b.kind) {
        (Local(a), Local(b)) => a == b,
        (Global(a), Global(b)) => a == b,
        (Decay(a), Decay(b)) | (Dereference(a), Dereference(b)) => are_alike(a, b),
        (Index(a, i), Index(b, j)) => are_alike(a, b) && are_alike(i, j),
        _ => false,
    }
}

fn backward_goto(function: &Function) -> Option<Span> {
    let (mut labels, mut found) = (Vec::new(), None);
    function.body.walk_statements(&mut |statement| match &statement.kind {
        StmtKind::Label(name) => labels.push(name.clone()),
        StmtKind::Goto(name) if labels.contains(name) => found = found.or(Some(statement.span)),
        _ => {}
    });
    found
}
