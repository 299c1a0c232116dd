//! Jumps that only some work-items make: they clear flags, and go on with the others.

use super::super::uniformity::Exit;
use super::Masker;
use super::output::Output;
use crate::ir::build::{boolean, zero};
use crate::ir::{Block, Expr, ExprKind, Stmt, StmtKind, Type, build};
use crate::marks::Collective;
use crate::source::Span;

/// Where a jump stands within an ordinary statement.
#[derive(Clone, Copy)]
struct Position {
    /// Nothing more of the statement would run after it anyway.
    is_last: bool,
    is_in_loop: bool,
    is_in_switch: bool,
}

/// What replacing an ordinary statement's jumps came to.
#[derive(Default)]
struct Replaced {
    has_jumps: bool,
    /// The label at the statement's end, for the jumps that have to skip the rest of it.
    end: Option<String>,
}

impl Masker<'_, '_> {
    /// Guards as a whole a statement that has no collective, and no jump that all must make.
    pub(super) fn ordinary(&mut self, mut statement: Stmt, output: &mut Output) {
        let guard = self.guard();
        let mut replaced = Replaced::default();
        let position = Position { is_last: true, is_in_loop: false, is_in_switch: false };
        self.replace_jumps(&mut statement, position, &mut replaced);
        output.guarded(guard, statement);
        if replaced.has_jumps {
            output.close();
        }
        if let Some(end) = replaced.end {
            output.push(build::statement(StmtKind::Label(end)));
        }
    }

    fn replace_in_block(&mut self, block: &mut Block, position: Position, replaced: &mut Replaced) {
        let count = block.statements.len();
        for (index, statement) in block.statements.iter_mut().enumerate() {
            let is_last = position.is_last && index + 1 == count;
            self.replace_jumps(statement, Position { is_last, ..position }, replaced);
        }
    }

    fn replace_jumps(&mut self, statement: &mut Stmt, position: Position, replaced: &mut Replaced) {
        let left = match &mut statement.kind {
            StmtKind::Block(block) => return self.replace_in_block(block, position, replaced),
            StmtKind::If { then, otherwise, .. } => {
                for side in [Some(then), otherwise.as_mut()].into_iter().flatten() {
                    self.replace_in_block(side, position, replaced);
                }
                return;
            }
            StmtKind::Switch { body, .. } => {
                let position = Position { is_last: false, is_in_switch: true, ..position };
                return self.replace_in_block(body, position, replaced);
            }
            StmtKind::Loop(repeat) => {
                let position = Position { is_last: false, is_in_loop: true, ..position };
                return self.replace_in_block(&mut repeat.body, position, replaced);
            }
            StmtKind::Return(_) => Some(0),
            StmtKind::Goto(label) => self.find_scope(|exit| exit == Exit::Label(label)),
            StmtKind::Break if !position.is_in_loop && !position.is_in_switch => {
                self.find_scope(|exit| matches!(exit, Exit::Break(_)))
            }
            StmtKind::Continue if !position.is_in_loop => {
                self.find_scope(|exit| matches!(exit, Exit::Continue(_)))
            }
            _ => None,
        };
        let Some(left) = left else { return };

        let mut steps = Vec::new();
        if let StmtKind::Return(Some(value)) = &mut statement.kind {
            steps.push(self.keep_result(value.take()));
        }
        let mut leave = self.clear_flags(left);
        if matches!(statement.kind, StmtKind::Return(_)) && self.may_exit() {
            leave = build::call_builtin(self.support.exit, vec![leave], Type::Void);
        }
        steps.push(leave.into_statement());
        if !position.is_last {
            let end = replaced.end.get_or_insert_with(|| self.new_label());
            steps.push(Stmt::new(StmtKind::Goto(end.clone()), statement.span));
        }
        replaced.has_jumps = true;
        statement.kind =
            if steps.len() == 1 { steps.remove(0).kind } else { StmtKind::Block(steps.into()) };
    }

    /// Whether it is a kernel that reaches no barrier, so that on sub-groups a `return` can be real.
    fn may_exit(&self) -> bool {
        if self.source.kernel.is_none() || self.holds_barrier(&self.source.body) {
            return false;
        }
        let module = self.info.module;
        let callees = module.callee_first(&self.source.callees());
        let mut only_exchanges = true;
        for function in callees.iter().map(|&id| &module.functions[id]).chain([self.source]) {
            function.body.walk_expressions(&mut |expr| {
                if let ExprKind::Builtin(id, _) = expr.kind {
                    only_exchanges &=
                        self.info.collective(id).is_none_or(Collective::exchanges_values);
                }
            });
        }
        only_exchanges
    }

    fn find_scope(&self, is_left: impl Fn(Exit) -> bool) -> Option<usize> {
        self.scopes.iter().rposition(|scope| scope.exit.is_some_and(&is_left))
    }

    /// Makes a work-item inactive until the end of the scope at `left`.
    fn clear_flags(&mut self, left: usize) -> Expr {
        self.masked.is_divergent = true;
        let mut cleared = boolean(false);
        for scope in &mut self.scopes[left..] {
            if let Some(flag) = scope.flag {
                scope.may_be_clear = true;
                cleared = Expr::local(flag, Type::BOOL).assign(cleared);
            }
        }
        cleared
    }

    fn new_label(&mut self) -> String {
        let names = (self.labels.len() + 1..).map(|number| format!("skipped_{number}"));
        let name = { names }.find(|name| !self.labels.contains(name)).unwrap_or_default();
        self.labels.insert(name.clone());
        name
    }

    fn keep_result(&mut self, value: Expr) -> Stmt {
        let ty = self.source.result.clone();
        if ty == Type::Void {
            return value.into_statement();
        }
        let result = self.result.unwrap_or_else(|| self.variable("result", ty.clone()));
        self.result = Some(result);
        Expr::local(result, ty).assign(value).into_statement()
    }

    /// Returns what the work-item has kept, if it has kept anything.
    pub(super) fn real_return(&self, span: Span) -> Stmt {
        let ty = &self.source.result;
        let value = self.result.map_or_else(|| zero(ty.clone()), |it| Expr::local(it, ty.clone()));
        Stmt::new(StmtKind::Return((*ty != Type::Void).then_some(value)), span)
    }

    /// A `return` that all work-items make, or whose value holds a collective.
    pub(super) fn return_statement(
        &mut self,
        statement: &Stmt,
        value: Option<&Expr>,
        output: &mut Output,
    ) {
        let span = statement.span;
        if !self.facts.jumps(statement).all(|is_uniform| is_uniform) {
            let value = value.map(|value| self.lift(value, output));
            return self.ordinary(Stmt::new(StmtKind::Return(value), span), output);
        }
        match value {
            Some(value) if self.result.is_none() && value.ty != Type::Void => {
                let value = self.for_all(value, output);
                return output.push(Stmt::new(StmtKind::Return(Some(value)), span));
            }
            Some(value) => {
                let value = self.lift(value, output);
                let kept = self.keep_result(value);
                output.guarded(self.guard(), kept);
            }
            None => {}
        }
        output.push(self.real_return(span));
    }
}
