//! Finds where a way that has barriers joins one that skips them.
//!
//! PoCL 3.1 and 7.1 copy the code after such a join for each way into it. Where their optimiser has
//! made several ways of a later branch, all work-items then go as the first does:
//! `if (uniform) { barrier(…); if (t > 9) a(); } if (t > 9) b();` calls `b` in all or in none. A
//! barrier at the join keeps it whole.

use super::super::levels::Level;
use super::super::uniformity::Exit;
use super::Masker;
use crate::ir::{Expr, ExprKind, Stmt, StmtKind, Type};
use crate::source::Span;

impl Masker<'_, '_> {
    /// Whether all work-items may skip a collective in it, by a test that no compiler can fold.
    pub(super) fn ends_in_join(&self, statement: &Stmt) -> bool {
        if self.collectives.in_statement(statement).is_none() {
            return false;
        }
        let mut joins = match &statement.kind {
            StmtKind::If { condition, .. } => self.facts.value(condition).level == Level::Uniform,
            StmtKind::Loop(_) | StmtKind::Switch { .. } => {
                self.facts.exit(Exit::Break(statement)).level == Level::Uniform
            }
            StmtKind::Return(_) => return false,
            _ => false,
        };
        statement.each_expression(&mut |whole| whole.walk(&mut |it| joins |= self.is_join(it)));
        joins
    }

    fn is_join(&self, expr: &Expr) -> bool {
        match (&expr.kind, self.condition_of_collective(expr)) {
            (ExprKind::Call(callee, _), _) => self.program.summary(*callee).may_skip_collectives,
            (_, Some(condition)) => self.facts.value(condition).level == Level::Uniform,
            _ => false,
        }
    }

    pub(super) fn join(&self) -> Stmt {
        let call = ExprKind::Builtin(self.support.join, Vec::new());
        Expr::new(call, Type::Void, Span::default()).into_statement()
    }
}
