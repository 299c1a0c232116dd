//! Branches, loops, jumps and calls, in the order in which flags run them.

use std::rc::Rc;

use super::Prover;
use super::bits::Extent;
use super::flow::{Jump, Target, join};
use super::values::Value;
use crate::ir::{Block, Expr, FunctionId, Loop, LoopForm, Stmt, StmtKind};
use crate::rewrite::convergence::uniformity::labels;
use crate::source::Span;

impl<'m> Prover<'_, 'm> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: Vec<Value>, span: Span) -> Value {
        let function = &self.module.functions[id];
        if function.origin.marks.stops_thread {
            // The launch has failed, whatever the other threads do.
            self.running = None;
        }
        if !self.outline.is_structured(id) {
            self.note_write();
            return self.opaque(&arguments, Extent::LANE);
        }
        let caller = (self.function, self.user_call);
        (self.function, self.user_call) = (id, self.place(span));
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            self.declare(parameter, argument);
        }
        self.until(Target::new(Jump::Return), |this| this.block(&function.body));
        (self.function, self.user_call) = caller;
        if let Some(state) = &mut self.running {
            function.locals.iter().for_each(|(local, _)| _ = state.variables.remove(&(id, local)));
        }
        self.take_result()
    }

    pub(super) fn set_result(&mut self, value: Value) {
        if let Some(state) = &mut self.running {
            state.result = Some(value);
        }
    }

    pub(super) fn take_result(&mut self) -> Value {
        let result = self.running.as_mut().and_then(|state| state.result.take());
        result.unwrap_or_else(|| self.numbers.unknown(Extent::BLOCK))
    }

    /// Runs what comes before a target, and then takes up the threads that wait there.
    fn until(&mut self, target: Target<'m>, run: impl FnOnce(&mut Self)) {
        self.targets.push(target);
        run(self);
        self.arrive();
    }

    fn arrive(&mut self) {
        let Some(target) = self.targets.pop() else { return };
        let extent = target.extent();
        join(&mut self.running, target.waiting, extent, &mut self.numbers);
    }

    fn block(&mut self, block: &'m Block) {
        self.statements(&block.statements, |_, _| {});
    }

    fn statements(&mut self, statements: &'m [Stmt], mut case: impl FnMut(&mut Self, &'m Stmt)) {
        self.targets.extend(labels(statements).map(|label| Target::new(Jump::Label(label))));
        for statement in statements {
            match &statement.kind {
                StmtKind::Label(_) => self.arrive(),
                StmtKind::Case(_) => case(self, statement),
                _ if self.running.is_some() && self.spend(1) => self.statement(statement),
                _ => {}
            }
        }
    }

    fn statement(&mut self, statement: &'m Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => _ = self.value(expr),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let value = match initializer {
                        Some(initializer) => self.value(initializer),
                        None => self.numbers.unknown(Extent::BLOCK),
                    };
                    self.declare(*id, value);
                }
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                let test = self.value(condition);
                // A side that has a barrier runs last, as a barrier waits for those who exit.
                let has_barrier = |block| self.outline.has_barrier(self.module, block);
                let first =
                    otherwise.as_ref().is_none_or(|it| has_barrier(it) || !has_barrier(then));
                self.branch(&test, condition.span, first, |this, holds| {
                    (if holds { Some(then) } else { otherwise.as_ref() })
                        .inspect(|it| this.block(it));
                });
            }
            StmtKind::Switch { value, body } => self.switch(value, body),
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Goto(label) => self.jump(Jump::Label(label)),
            StmtKind::Break => self.jump(Jump::Break),
            StmtKind::Continue => self.jump(Jump::Continue),
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(value);
                    self.set_result(value);
                }
                self.jump(Jump::Return);
            }
            // PTX is gone by now.
            StmtKind::Empty | StmtKind::DeclareGlobal(_) | StmtKind::Asm(_) => {}
            StmtKind::Label(_) | StmtKind::Case(_) => {}
        }
    }

    /// Runs `side` for the threads in which the test is `first`, and then for the others.
    pub(super) fn branch(
        &mut self,
        test: &Value,
        cause: Span,
        first: bool,
        mut side: impl FnMut(&mut Self, bool),
    ) {
        if let Some(known) = test.bits.as_constant() {
            return side(self, known != 0);
        }
        let cause = self.place(cause);
        let Some(state) = &mut self.running else { return };
        let (mut later, size) = (state.clone(), state.variables.len() + state.conditions.len());
        let condition = if first { test.number } else { test.number.negation() };
        state.assume(condition);
        later.assume(condition.negation());
        self.spend(size / 8);

        let (extent, mut target) = (test.bits.extent(), Target::new(Jump::Branch));
        target.add(Some(later), extent, cause, &mut self.numbers);
        self.targets.push(target);
        side(self, first);
        let later = self.targets.pop().and_then(|target| target.waiting);
        let (done, mut target) =
            (std::mem::replace(&mut self.running, later), Target::new(Jump::Branch));
        target.add(done, extent, cause, &mut self.numbers);
        self.until(target, |this| side(this, !first));
    }

    fn switch(&mut self, value: &'m Expr, body: &'m Block) {
        let (bits, cause) = (self.value(value).bits, self.place(value.span));
        let cases = body.statements.iter().filter_map(|statement| match &statement.kind {
            StmtKind::Case(case) => Some(case.as_ref().map(|(_, number)| *number as u64)),
            _ => None,
        });
        // `None` stands for `default`.
        let only = bits.as_constant().map(|it| cases.clone().flatten().find(|&case| case == it));
        let may_take = |case| only.is_none_or(|only| only == case);
        let may_skip = may_take(None) && cases.clone().all(|case| case.is_some());

        self.until(Target::new(Jump::Break), |this| {
            let (depth, mut entry) = (this.targets.len(), Target::new(Jump::Branch));
            entry.add(this.running.take(), bits.extent(), cause, &mut this.numbers);
            this.targets.push(entry);
            let enter = |this: &mut Self| {
                let entering = this.targets[depth].waiting.clone();
                join(&mut this.running, entering, bits.extent(), &mut this.numbers);
            };
            let mut cases = cases.clone();
            this.statements(&body.statements, |this, _| {
                if cases.next().is_some_and(may_take) {
                    enter(this);
                }
            });
            if may_skip {
                enter(this);
            }
            this.targets.pop();
        });
    }

    fn repeat(&mut self, repeat: &'m Loop) {
        repeat.init.iter().for_each(|init| self.statement(init));
        let start = self.numbers.now();
        self.until(Target { loop_start: Some(start), ..Target::new(Jump::Break) }, |this| {
            let Some(mut head) = this.running.clone() else { return };
            let mut known_extents = Vec::new();
            loop {
                this.iteration(repeat);
                let Some(next) = this.running.take() else { return };
                let has_grown = head.widen(&next, start, &mut this.numbers);
                // Those who leave in one iteration miss the next, so there are two at least.
                let extents: Vec<_> = this.targets.iter().map(Target::extent).collect();
                let has_parted = std::mem::replace(&mut known_extents, extents) != known_extents;
                if !(has_grown || has_parted) || !this.spend(head.variables.len() / 8) {
                    return;
                }
                this.running = Some(head.clone());
            }
        });
    }

    fn iteration(&mut self, repeat: &'m Loop) {
        let test = |this: &mut Self| {
            let Some(condition) = &repeat.condition else { return };
            let test = this.value(condition);
            this.branch(&test, condition.span, false, |this, holds| {
                if !holds {
                    this.jump(Jump::Break);
                }
            });
        };
        if repeat.form != LoopForm::DoWhile {
            test(self);
        }
        self.until(Target::new(Jump::Continue), |this| this.block(&repeat.body));
        repeat.step.iter().for_each(|step| _ = self.value(step));
        if repeat.form == LoopForm::DoWhile {
            test(self);
        }
    }

    fn jump(&mut self, jump: Jump<'m>) {
        let Some(depth) = self.targets.iter().rposition(|it| it.jump == jump) else { return };
        let Some(mut state) = self.running.take() else { return };
        // Those who wait at the targets in between do not jump, and will run again before these.
        let staying = self.targets[depth + 1..].iter().flat_map(|it| &it.departures);
        let finest = staying.min_by_key(|it| it.extent);
        let (extent, cause) =
            finest.map_or((Extent::BLOCK, Span::default()), |it| (it.extent, it.cause));
        if extent < Extent::BLOCK
            && let Some(start) = self.targets[depth..].iter().find_map(|it| it.loop_start)
        {
            let changed = state.variables.values_mut().filter(|it| it.number.birth > start);
            changed
                .map(Rc::make_mut)
                .chain(&mut state.result)
                .for_each(|it| it.leave_loop(start, extent));
        }
        self.targets[depth].add(Some(state), extent, cause, &mut self.numbers);
    }
}
