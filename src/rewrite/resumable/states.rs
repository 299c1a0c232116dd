//! Cuts a function's statements into states, at each place where it may be suspended.
//!
//! Statements that hold no such place and no label stay whole. The others become jumps.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assembly::{self, DISPATCH, State};
use super::{Copier, Waits, place};
use crate::ir::{
    Block, Expr, ExprKind, Function, LocalId, Loop, LoopForm, Module, Stmt, StmtKind, Type, build,
};
use crate::marks::Collective;
use crate::source::Span;

/// Makes a state machine of the function, whose calls are still those of the originals.
pub fn split(
    module: &mut Module,
    copier: &mut Copier,
    function: &mut Function,
    thread: &Expr,
) -> Waits {
    let mut labels = FxHashSet::from_iter([DISPATCH.to_owned()]);
    let mut taken = Vec::new();
    function.body.walk_statements(&mut |statement| {
        if let StmtKind::Label(name) = &statement.kind
            && !labels.insert(name.clone())
        {
            taken.push(name.clone());
        }
    });
    let addressed = assembly::addressed_variables(&function.body);
    assembly::copy_changed_parameters(function, &addressed);
    let addressed = assembly::addressed_variables(&function.body);
    let mut body = mem::take(&mut function.body);
    let resume_at = function.locals.alloc(build::variable("resume_at", Type::UINT));
    let mut splitter = Splitter {
        module,
        copier,
        function,
        thread,
        addressed,
        resume_at,
        states: vec![State::default()],
        labels,
        passed: FxHashSet::default(),
        jumped_to: FxHashSet::default(),
        scope: Vec::new(),
        scope_ends: FxHashMap::default(),
        break_label: None,
        continue_label: None,
        waits: Waits::default(),
    };
    let renamed =
        FxHashMap::from_iter(taken.into_iter().map(|it| (it.clone(), splitter.label(&it))));
    body.walk_statements_mut(&mut |statement| {
        if let StmtKind::Label(name) | StmtKind::Goto(name) = &mut statement.kind {
            renamed.get(name).into_iter().for_each(|new| name.clone_from(new));
        }
    });
    splitter.block(body);
    let Splitter { states, addressed, scope_ends, waits, .. } = splitter;
    let lifetimes = assembly::Lifetimes { addressed, scope_ends, may_park: copier.may_park };
    assembly::assemble(function, states, resume_at, &lifetimes);
    waits
}

pub fn is_waiting_loop(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::Loop(repeat) if repeat.may_wait)
}

pub(super) struct Splitter<'a, 's> {
    pub module: &'a mut Module,
    pub copier: &'a mut Copier<'s>,
    pub function: &'a mut Function,
    pub thread: &'a Expr,
    /// The variables that a pointer may lead to.
    pub addressed: FxHashSet<LocalId>,
    resume_at: LocalId,
    states: Vec<State>,
    /// The names that are taken, those of the labels so far, and those of the jumps so far.
    labels: FxHashSet<String>,
    passed: FxHashSet<String>,
    jumped_to: FxHashSet<String>,
    /// The variables of the open blocks.
    scope: Vec<LocalId>,
    scope_ends: FxHashMap<LocalId, usize>,
    /// Where these lead in the innermost loop or switch that has become jumps.
    break_label: Option<String>,
    continue_label: Option<String>,
    pub waits: Waits,
}

impl Splitter<'_, '_> {
    pub fn block(&mut self, block: Block) {
        self.scoped(|this| block.statements.into_iter().for_each(|it| this.statement(it)));
    }

    fn scoped(&mut self, split: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        split(self);
        let last = self.states.len() - 1;
        self.scope_ends.extend(self.scope.drain(outer..).map(|id| (id, last)));
    }

    pub fn statement(&mut self, mut statement: Stmt) {
        if !self.is_cut(&statement) {
            return self.push(statement);
        }
        let (span, mut comments) = (statement.span, mem::take(&mut statement.comments));
        comments.before.extend(comments.after.take());
        if !comments.before.is_empty() {
            self.push(Stmt { comments, ..Stmt::new(StmtKind::Empty, span) });
        }
        match statement.kind {
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    // An initialiser may name its own variable, so that comes before its calls.
                    let names_itself =
                        |value: &Expr| value.contains(|it| it.as_local() == Some(id));
                    self.addressed.extend(initializer.iter().any(names_itself).then_some(id));
                    let initializer = initializer.map(|value| self.lifted(value));
                    self.push(Stmt::new(StmtKind::Declare(vec![(id, initializer)]), span));
                }
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.branch(condition, then, otherwise, span)
            }
            StmtKind::Switch { value, body } => self.switch(value, body, span),
            StmtKind::Loop(repeat) => self.scoped(|this| this.repeat(*repeat, span)),
            StmtKind::Label(name) => self.place(name),
            StmtKind::Goto(name) => {
                if self.passed.contains(&name) {
                    self.end_turn(
                        self.function.has_waiting_gotos,
                        self.waits.needs_convergence,
                        span,
                    );
                }
                self.jump(&name);
            }
            _ => {
                statement.each_expression_mut(&mut |expr| *expr = self.lifted(expr.take()));
                self.push(statement);
            }
        }
    }

    /// Whether a state may begin inside it.
    fn is_cut(&self, statement: &Stmt) -> bool {
        let mut is_cut = match &statement.kind {
            StmtKind::Label(_) => true,
            StmtKind::Goto(name) => self.passed.contains(name),
            StmtKind::Loop(repeat) => {
                repeat.may_wait || repeat.init.iter().any(|it| self.is_cut(it))
            }
            _ => false,
        };
        statement.each_expression(&mut |expr| is_cut = is_cut || self.may_wait(expr));
        is_cut || statement.blocks().any(|block| self.has_cuts(block))
    }

    fn has_cuts(&self, block: &Block) -> bool {
        block.statements.iter().any(|statement| self.is_cut(statement))
    }

    pub fn may_wait(&self, expr: &Expr) -> bool {
        expr.contains(|part| self.copier.waits_of(self.module, part).is_some())
    }

    pub fn branch(&mut self, condition: Expr, then: Block, otherwise: Option<Block>, span: Span) {
        let condition = self.lifted(condition);
        if !self.has_cuts(&then) && !otherwise.iter().any(|it| self.has_cuts(it)) {
            return self.push(Stmt::new(StmtKind::If { condition, then, otherwise }, span));
        }
        let end = self.label("after_if");
        let other = if otherwise.is_some() { self.label("else") } else { end.clone() };
        self.jump_unless(condition, &other);
        self.block(then);
        if let Some(otherwise) = otherwise {
            self.jump(&end);
            self.join(other);
            self.block(otherwise);
        }
        self.join(end);
    }

    fn switch(&mut self, value: Expr, mut body: Block, span: Span) {
        let (value, end) = (self.lifted(value), self.label("after_switch"));
        let (mut table, mut has_default) = (Vec::new(), false);
        for statement in &mut body.statements {
            if let StmtKind::Case(case) = &statement.kind {
                has_default |= case.is_none();
                let label = self.label("case");
                let case = mem::replace(&mut statement.kind, StmtKind::Label(label.clone()));
                table.extend([case, StmtKind::Goto(label)].map(build::statement));
            }
        }
        self.push(Stmt::new(StmtKind::Switch { value, body: table.into() }, span));
        if !has_default {
            self.jump(&end);
        }
        let outer = self.break_label.replace(end.clone());
        self.block(body);
        self.break_label = outer;
        self.join(end);
    }

    fn repeat(&mut self, repeat: Loop, span: Span) {
        let Loop { form, init, mut condition, step, body, may_wait, .. } = repeat;
        init.into_iter().for_each(|init| self.statement(init));
        let [head, next, end] = ["loop", "next_turn", "after_loop"].map(|hint| self.label(hint));
        let converged_before = mem::take(&mut self.waits.needs_convergence);
        self.place(head.clone());
        if let Some(condition) = condition.take_if(|_| form != LoopForm::DoWhile) {
            let condition = self.lifted(condition);
            self.jump_unless(condition, &end);
        }
        let outer =
            (self.break_label.replace(end.clone()), self.continue_label.replace(next.clone()));
        self.block(body);
        (self.break_label, self.continue_label) = outer;
        self.join(next);
        step.into_iter().for_each(|step| self.effect(step));
        if let Some(condition) = condition {
            let condition = self.lifted(condition);
            self.jump_unless(condition, &end);
        }
        self.end_turn(may_wait, self.waits.needs_convergence, span);
        self.jump(&head);
        self.join(end);
        self.waits.needs_convergence |= converged_before;
    }

    /// In a loop that depends on convergence, no lane starts the next turn while others are in this
    /// one, as they would then seem to be ahead of it. A loop that waits then lets the others run.
    fn end_turn(&mut self, may_wait: bool, needs_convergence: bool, span: Span) {
        if needs_convergence {
            let (kind, arguments) = (Collective::Convergence, vec![self.thread.clone()]);
            let wait = self.copier.scheduler.wait_at(self.module, kind, None, arguments);
            self.suspend(wait, span);
        }
        if may_wait {
            let wait = self.copier.scheduler.give_way(self.module, self.thread);
            self.suspend(wait, span);
        }
    }

    /// Tells the scheduler of this wait, and goes on when it is over.
    pub fn suspend(&mut self, wait: Expr, span: Span) {
        self.push(Stmt::new(StmtKind::Expr(wait), span));
        for statement in self.leave(self.states.len(), 1, span) {
            self.push(statement);
        }
        self.states.push(State { is_resumed: true, ..State::default() });
    }

    /// Makes this call, and again each time that the thread is resumed inside it.
    pub fn call_until_done(&mut self, call: Stmt, waits: u32) {
        self.states.push(State { is_resumed: true, ..State::default() });
        let leave = self.leave(self.states.len() - 1, waits, call.span);
        self.push(call);
        let is_waiting =
            self.copier.scheduler.field(self.module, self.thread, "is_waiting", Type::BOOL);
        self.push(build::when(is_waiting, leave));
    }

    /// The way out of a thread that is to be resumed in `state`, from a statement with so many waits.
    fn leave(&mut self, state: usize, waits: u32, span: Span) -> Vec<Stmt> {
        let rank = self.waits.count;
        self.waits.count = rank.saturating_add(waits);
        let place = place(self.copier.sources, span).filter(|_| !self.function.origin.is_library);
        let mut statements = Vec::new();
        if rank > 0 || place.is_some() {
            let note = self.copier.scheduler.suspend_at(self.module, self.thread, rank, place);
            statements.push(note.into_statement());
        }
        let state = Expr::integer(state as i128, Type::UINT);
        statements.push(build::local(self.function, self.resume_at).assign(state).into_statement());
        statements.push(assembly::leave(self.function));
        statements
    }

    /// Adds a statement that stays whole to the last state.
    pub fn push(&mut self, mut statement: Stmt) {
        self.redirect(&mut statement, true, true);
        if let StmtKind::Declare(variables) = &statement.kind {
            self.scope.extend(variables.iter().map(|(id, _)| *id));
        }
        self.states.last_mut().expect("there is a first state").statements.push(statement);
    }

    /// Turns each `break` and `continue` that leads out of a whole statement into a `goto`.
    fn redirect(&mut self, statement: &mut Stmt, breaks: bool, continues: bool) {
        let (blocks, breaks, continues) = match &mut statement.kind {
            StmtKind::Block(body) => ([Some(body), None], breaks, continues),
            StmtKind::If { then, otherwise, .. } => {
                ([Some(then), otherwise.as_mut()], breaks, continues)
            }
            StmtKind::Switch { body, .. } => ([Some(body), None], false, continues),
            StmtKind::Loop(repeat) => ([Some(&mut repeat.body), None], false, false),
            kind => {
                let label = match kind {
                    StmtKind::Break if breaks => self.break_label.clone(),
                    StmtKind::Continue if continues => self.continue_label.clone(),
                    StmtKind::Goto(label) => Some(label.clone()),
                    _ => None,
                };
                if let Some(label) = label {
                    self.jumped_to.insert(label.clone());
                    *kind = StmtKind::Goto(label);
                }
                return;
            }
        };
        for inner in blocks.into_iter().flatten().flat_map(|block| &mut block.statements) {
            self.redirect(inner, breaks, continues);
        }
    }

    fn label(&mut self, hint: &str) -> String {
        let mut names = (self.labels.len() - 1..).map(|it| format!("{hint}_{it}"));
        names.find(|name| self.labels.insert(name.clone())).expect("some name is free")
    }

    fn jump(&mut self, label: &str) {
        self.push(build::statement(StmtKind::Goto(label.to_owned())));
    }

    fn jump_unless(&mut self, condition: Expr, label: &str) {
        if matches!(condition.kind, ExprKind::Integer(1, _)) {
            return;
        }
        let (span, jump) = (condition.span, build::statement(StmtKind::Goto(label.to_owned())));
        let then = Block { statements: vec![jump], is_bare: true };
        let condition = build::folded_not(condition);
        self.push(Stmt::new(StmtKind::If { condition, then, otherwise: None }, span));
    }

    /// Places a label that only earlier statements know of.
    fn join(&mut self, label: String) {
        if self.jumped_to.contains(&label) {
            self.place(label);
        }
    }

    fn place(&mut self, label: String) {
        self.passed.insert(label.clone());
        match self.states.last_mut().filter(|last| last.statements.is_empty()) {
            Some(last) => last.labels.push(label),
            None => self.states.push(State { labels: vec![label], ..State::default() }),
        }
    }
}
