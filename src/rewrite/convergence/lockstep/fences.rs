//! Puts warp barriers around the stores to `volatile` memory, wherever in a statement they are.

use std::mem;

use la_arena::Arena;

use super::memory::View;
use crate::ir::build::{declare, variable};
use crate::ir::{
    Block, BuiltinId, Expr, ExprKind, Function, LocalId, Notation, Stmt, StmtKind, Type, Variable,
};
use crate::source::Span;

pub fn add(function: &mut Function, views: &[View], barrier: BuiltinId) {
    let Function { body, locals, .. } = function;
    Fencer { views, barrier, locals, declarations: Vec::new() }.block(body);
}

struct Fencer<'a> {
    views: &'a [View<'a>],
    barrier: BuiltinId,
    locals: &'a mut Arena<Variable>,
    /// What must be declared before the statement at hand.
    declarations: Vec<Stmt>,
}

impl Fencer<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in mem::take(&mut block.statements) {
            match &mut statement.kind {
                StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.block(body),
                StmtKind::Loop(repeat) => {
                    self.block(&mut repeat.body);
                    repeat.init.iter_mut().for_each(|init| self.fence_parts(init));
                }
                StmtKind::If { then, otherwise, .. } => {
                    self.block(then);
                    otherwise.iter_mut().for_each(|block| self.block(block));
                }
                StmtKind::Expr(store) if self.is_store(store) => {
                    store.each_operand_mut(&mut |it| it.walk_mut(&mut |part| self.fence(part)));
                    let loads = self.take_loads(store).into_iter();
                    block.statements.append(&mut self.declarations);
                    block.statements.extend(loads.map(|(id, value)| declare(id, Some(value))));
                    let barrier = self.barrier().into_statement();
                    block.statements.extend([barrier.clone(), statement, barrier]);
                    continue;
                }
                _ => {}
            }
            self.fence_parts(&mut statement);
            block.statements.append(&mut self.declarations);
            block.statements.push(statement);
        }
    }

    fn fence_parts(&mut self, statement: &mut Stmt) {
        statement.each_expression_mut(&mut |expr| expr.walk_mut(&mut |part| self.fence(part)));
    }

    /// Turns a store into `(loaded = …, barrier, stored = store, barrier, stored)`.
    fn fence(&mut self, expr: &mut Expr) {
        if !self.is_store(expr) {
            return;
        }
        let mut steps = Vec::new();
        for (id, value) in self.take_loads(expr) {
            self.declarations.push(declare(id, None));
            steps.push(Expr::local(id, value.ty.clone()).assign(value));
        }
        let (ty, span) = (expr.ty.clone(), expr.span);
        let id = self.locals.alloc(variable("stored", ty.clone()));
        self.declarations.push(declare(id, None));
        let stored = Expr::local(id, ty.clone());
        steps.extend([self.barrier(), stored.clone().assign(expr.take()), self.barrier()]);
        *expr = steps.into_iter().rfold(stored, |rest, step| {
            Expr::new(ExprKind::Comma(step.into(), rest.into()), ty.clone(), span)
        });
    }

    fn is_polled(&self, place: &Expr) -> bool {
        self.views.iter().any(|view| view.is_polled(place))
    }

    fn is_store(&self, expr: &Expr) -> bool {
        expr.assigned_place().is_some_and(|target| self.is_polled(target))
    }

    /// Replaces by new variables the store's value and index, if they may read what another lane is
    /// about to overwrite.
    fn take_loads(&mut self, store: &mut Expr) -> Vec<(LocalId, Expr)> {
        let (target, value) = match &mut store.kind {
            ExprKind::Assign(_, target, value) => (target, Some(value)),
            ExprKind::Step { target, .. } => (target, None),
            _ => return Vec::new(),
        };
        let index =
            if let ExprKind::Index(_, index) = &mut target.kind { Some(index) } else { None };
        let mut loads = Vec::new();
        for operand in value.into_iter().chain(index) {
            let mut may_load = false;
            operand.walk(&mut |part| {
                may_load |= self.is_polled(part) || matches!(part.kind, ExprKind::Call(..));
            });
            if may_load {
                let id = self.locals.alloc(variable("loaded", operand.ty.clone()));
                let loaded = Expr::local(id, operand.ty.clone());
                loads.push((id, mem::replace(&mut **operand, loaded)));
            }
        }
        loads
    }

    fn barrier(&self) -> Expr {
        let every_bit = Notation::Hexadecimal { digits: 8, is_upper: false };
        let all_lanes =
            Expr::new(ExprKind::Integer(u32::MAX.into(), every_bit), Type::UINT, Span::default());
        Expr::new(ExprKind::Builtin(self.barrier, vec![all_lanes]), Type::Void, Span::default())
    }
}
