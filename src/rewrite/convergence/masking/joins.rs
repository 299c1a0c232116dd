//! Puts a barrier, for PoCL alone, wherever a path that has barriers joins one that skips them.
//!
//! PoCL 3.1 and 7.1 copy the code after such a join for each path into it. Where their optimiser
//! has made several paths of a later branch, all work-items then go as the first does: `if
//! (uniform) { barrier(…); if (t > 9) a(); } if (t > 9) b();` calls `b` in all or in none. A
//! barrier at the join keeps it whole. `../pocl` shapes the paths that lead there.

use super::super::uniformity::Exit;
use super::Masker;
use crate::ir::build::{after, call_builtin};
use crate::ir::{Expr, ExprKind, LocalId, Loop, Stmt, StmtKind, Type, WorkItem};

impl Masker<'_, '_> {
    /// Notes the expression after which a statement has no more branches, so that its join can be
    /// a statement too.
    pub(super) fn begin_joins(&mut self, statement: &Stmt) {
        let last = match &statement.kind {
            _ if self.guard().is_some() => None,
            StmtKind::Expr(Expr { kind: ExprKind::Assign(_, _, value), .. }) => Some(&**value),
            StmtKind::Expr(value) => Some(value),
            StmtKind::Declare(variables) => variables.last().and_then(|it| it.1.as_ref()),
            _ => None,
        };
        self.joined_later = last.filter(|it| self.is_join(it)).map(Expr::id);
    }

    /// Whether paths join at the end of a statement. `before` are the earlier ones of its block.
    pub(super) fn ends_in_join(&mut self, statement: &Stmt, before: &[Stmt]) -> bool {
        let joins = match &statement.kind {
            StmtKind::Label(name) => {
                self.facts.exit(Exit::Label(name)).is_uniform()
                    && before.iter().any(|it| self.collectives.in_statement(it).is_some())
            }
            _ if self.collectives.in_statement(statement).is_none() => false,
            StmtKind::If { condition, .. } => self.decides_for_all(condition),
            StmtKind::Loop(repeat) => {
                self.facts.exit(Exit::Break(statement.id())).is_uniform()
                    && !has_single_exit(repeat)
            }
            _ => false,
        };
        self.joined_later.take().is_some() || joins
    }

    /// The expression that was `rebuilt` from `source`, and a barrier if paths join at its end.
    pub(super) fn joined(&mut self, source: &Expr, rebuilt: Expr) -> Expr {
        if !self.is_join(source) || self.joined_later == Some(source.id()) {
            return rebuilt;
        }
        if rebuilt.ty == Type::Void {
            return after(rebuilt, self.join());
        }
        let id = self.variable("joined", rebuilt.ty.clone());
        self.temporaries.push(id);
        let value = Expr::local(id, rebuilt.ty.clone());
        after(value.clone().assign(rebuilt), after(self.join(), value))
    }

    fn is_join(&self, expr: &Expr) -> bool {
        match (&expr.kind, self.condition_of_collective(expr)) {
            (ExprKind::Call(callee, _), _) => self.info.summary(*callee).may_skip_collectives,
            (_, Some(condition)) => self.guard().is_none() && self.decides_for_all(condition),
            _ => false,
        }
    }

    fn decides_for_all(&self, condition: &Expr) -> bool {
        self.facts.value(condition).is_uniform() && !is_folded(condition, None)
    }

    pub(super) fn join(&self) -> Expr {
        call_builtin(self.support.join, Vec::new(), Type::Void)
    }
}

/// Whether the compiler sees if the loop is entered, and nothing but its condition ends it.
fn has_single_exit(repeat: &Loop) -> bool {
    let Some(Stmt { kind: StmtKind::Declare(variables), .. }) = &repeat.init else { return false };
    let ([(counter, Some(first))], Some(condition)) = (&variables[..], &repeat.condition) else {
        return false;
    };
    let mut breaks = false;
    repeat.body.walk_statements(&mut |it| breaks |= matches!(it.kind, StmtKind::Break));
    !breaks && is_folded(first, None) && is_folded(condition, Some(*counter))
}

/// Whether PoCL, which compiles for one size of block, can work it out from the `known` variable.
fn is_folded(expr: &Expr, known: Option<LocalId>) -> bool {
    use ExprKind::{Binary, Cast, Constant, Integer, Local, SizeOf, Unary};
    let mut is_folded = true;
    expr.walk(&mut |part| {
        is_folded &= match part.kind {
            Integer(..) | Constant(_) | SizeOf(_) | Cast { .. } | Unary(..) | Binary(..) => true,
            ExprKind::WorkItem(item, _) => item == WorkItem::BlockDim,
            Local(id) => known == Some(id),
            _ => false,
        };
    });
    is_folded
}
