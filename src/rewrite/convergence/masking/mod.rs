//! Rebuilds one function so that all work-items reach each of its collectives together.
//!
//! A branch, loop or region before a label that only some of them take gets a flag that says who
//! is in it. All work-items walk through it, and its ordinary statements go under `if (flag)`.
//! A jump that only some make clears the flags of all that it leaves. So the innermost flag is
//! set only where the outer ones are, and it alone needs testing.

mod branches;
mod expressions;
mod joins;
mod jumps;
mod loops;
mod output;

use rustc_hash::FxHashSet;

use super::module_info::{Collectives, ModuleInfo};
use super::scratch::Support;
use super::uniformity::{Exit, Facts, Uniformity, labels};
use super::{Callees, Version};
use crate::ir::build::{boolean, declare, not, when, zero};
use crate::ir::{
    Block, Expr, ExprKind, Function, LocalId, NodeId, Stmt, StmtKind, Type, Variable, build,
};
use crate::marks::Group;
use crate::source::Span;
use output::Output;

pub struct Masked {
    pub function: Function,
    /// It has a flag, or a `goto` backwards or into a block that only some work-items take.
    pub is_divergent: bool,
}

/// A construct around the statement being rebuilt.
struct Scope<'m> {
    exit: Option<Exit<'m>>,
    /// There is none where all work-items come and go together.
    flag: Option<LocalId>,
    may_be_clear: bool,
}

pub struct Masker<'a, 'm> {
    info: &'a ModuleInfo<'m>,
    support: &'a Support,
    callees: &'a mut Callees,
    source: &'m Function,
    uniformity: &'a Uniformity<'m>,
    collectives: &'a Collectives,
    facts: Facts<'a, 'm>,
    masked: Masked,
    scopes: Vec<Scope<'m>>,
    /// Holds what a work-item returned until the others have caught up.
    result: Option<LocalId>,
    labels: FxHashSet<String>,
    /// On NVIDIA's devices, warps go round the loop being rebuilt independently.
    is_in_warp_loop: bool,
    /// The expression of the statement at hand whose join comes after that statement.
    joined_later: Option<NodeId>,
    /// To be declared at the top.
    temporaries: Vec<LocalId>,
}

impl<'a, 'm> Masker<'a, 'm> {
    pub fn new(
        info: &'a ModuleInfo<'m>,
        support: &'a Support,
        callees: &'a mut Callees,
        source: &'m Function,
        uniformity: &'a Uniformity<'m>,
        version: &Version,
    ) -> Self {
        let mut labels = FxHashSet::default();
        source.body.walk_statements(&mut |statement| {
            if let StmtKind::Label(name) = &statement.kind {
                labels.insert(name.clone());
            }
        });
        let mut masker = Self {
            info,
            support,
            callees,
            source,
            uniformity,
            collectives: &uniformity.collectives,
            facts: uniformity.solve(&version.arguments, version.is_flagged),
            masked: Masked { function: source.clone(), is_divergent: version.is_flagged },
            scopes: Vec::new(),
            result: None,
            labels,
            is_in_warp_loop: false,
            joined_later: None,
            temporaries: Vec::new(),
        };
        let active = masker.variable("active", Type::BOOL);
        masker.masked.function.parameters.extend(version.is_flagged.then_some(active));
        masker.scopes.push(Scope {
            exit: Some(Exit::Function),
            flag: Some(active),
            may_be_clear: version.is_flagged,
        });
        masker
    }

    pub fn run(mut self) -> Masked {
        let (head, tail) = self.source.body.statements.split_at(self.uniformity.tail);
        let is_flagged = self.guard().is_some();
        let mut output = Output::default();
        self.statements(head, &mut output);
        self.finish(tail, &mut output);

        let mut body = Vec::new();
        if let Some(active) = self.guard().filter(|_| !is_flagged) {
            body.push(declare(active, Some(boolean(true))));
        }
        body.extend(
            self.result.map(|result| declare(result, Some(zero(self.source.result.clone())))),
        );
        body.extend(self.temporaries.iter().map(|&id| declare(id, None)));
        body.extend(output.into_statements());
        self.masked.function.body.statements = body;

        self.masked.is_divergent |= !self.facts.unstructured().is_uniform();
        self.masked
    }

    /// Past the last collective the inactive work-items really return, and the rest is as written.
    fn finish(&mut self, tail: &[Stmt], output: &mut Output) {
        if let Some(active) = self.guard().filter(|_| !output.ends_in_return()) {
            let leave = self.real_return(Span::default());
            match tail {
                [] if self.source.result == Type::Void => {}
                [] => output.push(leave),
                [Stmt { kind: StmtKind::Return(Some(value)), .. }]
                    if self.result.is_none() && self.info.is_speculatable(value) => {}
                _ => output.push(when(not(Expr::local(active, Type::BOOL)), vec![leave])),
            }
        }
        tail.iter().for_each(|statement| output.push(statement.clone()));
    }

    fn variable(&mut self, name: &str, ty: Type) -> LocalId {
        self.masked.function.locals.alloc(Variable { name: name.into(), ty, ..Variable::default() })
    }

    /// The flag that says who is active here, unless all work-items are.
    fn guard(&self) -> Option<LocalId> {
        let scope = self.scopes.iter().rfind(|scope| scope.flag.is_some())?;
        scope.flag.filter(|_| scope.may_be_clear)
    }

    fn activity(&self) -> Expr {
        self.guard().map_or(boolean(true), |flag| Expr::local(flag, Type::BOOL))
    }

    fn declare_flag(&mut self, name: &str, value: Expr, output: &mut Output) -> LocalId {
        let flag = self.variable(name, Type::BOOL);
        output.push(declare(flag, Some(value)));
        self.masked.is_divergent = true;
        flag
    }

    /// Runs `build` with `flag` saying who is active.
    fn under<T>(
        &mut self,
        flag: LocalId,
        exit: Option<Exit<'m>>,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scopes.push(Scope { exit, flag: Some(flag), may_be_clear: true });
        let built = build(self);
        self.scopes.pop();
        built
    }

    /// Opens a scope that all active work-items enter. It has a flag if only some jump out.
    fn enter(&mut self, exit: Exit<'m>, flag_name: Option<&str>, output: &mut Output) {
        let may_be_clear = self.guard().is_some();
        let flag = flag_name.map(|name| self.declare_flag(name, self.activity(), output));
        self.scopes.push(Scope { exit: Some(exit), flag, may_be_clear });
    }

    fn block(&mut self, block: &'m Block) -> Block {
        let mut output = Output::default();
        self.block_into(block, &mut output);
        Block { statements: output.into_statements(), is_bare: block.is_bare }
    }

    fn block_into(&mut self, block: &'m Block, output: &mut Output) {
        if self.guard().is_none() || block.statements.iter().any(|it| self.must_be_opened(it)) {
            self.statements(&block.statements, output);
        } else if !block.statements.is_empty() {
            self.ordinary(build::statement(StmtKind::Block(block.clone())), output);
        }
    }

    fn statements(&mut self, statements: &'m [Stmt], output: &mut Output) {
        for label in labels(statements) {
            let is_uniform = self.facts.exit(Exit::Label(label)).is_uniform();
            let name = (!is_uniform).then(|| format!("before_{label}"));
            self.enter(Exit::Label(label), name.as_deref(), output);
        }
        for (index, statement) in statements.iter().enumerate() {
            output.begin(statement);
            self.begin_joins(statement);
            self.statement(statement, output);
            if self.ends_in_join(statement, &statements[..index]) {
                output.push(self.join().into_statement());
            }
        }
    }

    /// Whether there is something in it that inactive work-items must do too.
    fn must_be_opened(&self, statement: &Stmt) -> bool {
        self.collectives.in_statement(statement).is_some()
            || self.facts.jumps(statement).any(|is_uniform| is_uniform)
    }

    fn statement(&mut self, statement: &'m Stmt, output: &mut Output) {
        let rebuilt = |kind| Stmt::new(kind, statement.span);
        let is_untouched = self.guard().is_none()
            && self.collectives.in_statement(statement).is_none()
            && self.facts.jumps(statement).all(|is_uniform| is_uniform);
        match &statement.kind {
            StmtKind::Label(name) => {
                if self.scopes.pop().is_some_and(|scope| scope.flag.is_none()) {
                    output.push(rebuilt(StmtKind::Label(name.clone())));
                }
            }
            _ if is_untouched => output.push(rebuilt(statement.kind.clone())),
            StmtKind::Empty | StmtKind::DeclareGlobal(_) | StmtKind::Case(_) => {
                output.push(rebuilt(statement.kind.clone()));
            }
            StmtKind::Declare(variables) => self.declare(variables, statement.span, output),
            StmtKind::Expr(expr) => self.effect(expr, output),
            _ if !self.must_be_opened(statement) => {
                self.ordinary(rebuilt(statement.kind.clone()), output);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_) => {
                output.push(rebuilt(statement.kind.clone()));
            }
            StmtKind::Return(value) => self.return_statement(statement, value.as_ref(), output),
            StmtKind::Block(block) => output.push(rebuilt(StmtKind::Block(self.block(block)))),
            StmtKind::If { condition, then, otherwise } => {
                self.branch(statement.span, condition, then, otherwise.as_ref(), output);
            }
            StmtKind::Switch { value, body } => self.switch(statement, value, body, output),
            StmtKind::Loop(repeat) => self.repeat(statement, repeat, output),
            StmtKind::Asm(_) => {
                let mut operands = Vec::new();
                statement.each_expression(&mut |operand| operands.push(self.lift(operand, output)));
                let (mut lifted, mut operands) =
                    (rebuilt(statement.kind.clone()), operands.iter_mut());
                lifted.each_expression_mut(&mut |old| {
                    operands.next().into_iter().for_each(|new| *old = new.take());
                });
                output.guarded(self.guard(), lifted);
            }
        }
    }

    /// Declarations stay where all that follows can see them; only initialisers are guarded.
    fn declare(&mut self, variables: &[(LocalId, Option<Expr>)], span: Span, output: &mut Output) {
        let mut together = Vec::new();
        for (id, initializer) in variables {
            let mut before = Output::default();
            let initializer = initializer.as_ref().map(|value| self.for_all(value, &mut before));
            let before = before.into_statements();
            if !before.is_empty() && !together.is_empty() {
                output.push(Stmt::new(StmtKind::Declare(std::mem::take(&mut together)), span));
            }
            before.into_iter().for_each(|statement| output.push(statement));
            together.push((*id, initializer));
        }
        output.push(Stmt::new(StmtKind::Declare(together), span));
    }

    /// Whether all work-items do this, because loops and branches that they share may depend on it.
    fn is_for_all(&self, effect: &Expr) -> bool {
        match &effect.kind {
            ExprKind::Comma(first, second) => self.is_for_all(first) && self.is_for_all(second),
            _ => self.info.is_speculatable_update(effect) && self.facts.value(effect).is_uniform(),
        }
    }

    /// An expression statement, or a loop's step.
    fn effect(&mut self, expr: &Expr, output: &mut Output) {
        if self.is_for_all(expr) {
            output.push(expr.clone().into_statement());
        } else if self.is_convergent(expr) || self.info.group_of(expr).is_some() {
            let rebuilt = self.for_all(expr, output);
            output.push(rebuilt.into_statement());
        } else if let ExprKind::Comma(first, second) = &expr.kind {
            self.effect(first, output);
            self.effect(second, output);
        } else {
            self.discard(expr, output);
        }
    }

    fn holds_barrier(&self, block: &Block) -> bool {
        self.collectives.in_block(block) == Some(Group::Block)
    }
}
