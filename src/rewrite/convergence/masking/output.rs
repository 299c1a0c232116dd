//! Collects rebuilt statements, and gathers neighbours that have the same guard under one `if`.

use std::mem;

use crate::ir::build::when;
use crate::ir::{BinaryOp, Comments, Expr, LocalId, Stmt, StmtKind, Type};

#[derive(Default)]
pub struct Output {
    statements: Vec<Stmt>,
    /// The flag of the `if` that is still open, and its statements.
    open: Option<(LocalId, Vec<Stmt>)>,
    /// The author's, for the first statement that stands for theirs.
    comments: Comments,
}

impl Output {
    /// Says that what comes next stands for this statement of the source.
    pub fn begin(&mut self, source: &Stmt) {
        self.comments.before.extend(source.comments.before.iter().cloned());
        self.comments.after.clone_from(&source.comments.after);
    }

    /// Adds a statement for all work-items.
    pub fn push(&mut self, statement: Stmt) {
        self.close();
        let statement = self.commented(statement);
        self.statements.push(statement);
    }

    /// Adds a statement for those whose flag is set.
    pub fn guarded(&mut self, guard: Option<LocalId>, statement: Stmt) {
        let Some(flag) = guard else { return self.push(statement) };
        if self.open.as_ref().is_some_and(|(open, _)| *open != flag) {
            self.close();
        }
        let statement = self.commented(statement);
        self.open.get_or_insert((flag, Vec::new())).1.push(statement);
    }

    /// Ends the open `if`, as must be done when its statements may have cleared the flag.
    pub fn close(&mut self) {
        let Some((flag, mut body)) = self.open.take() else { return };
        let flag = Expr::local(flag, Type::BOOL);
        let before = mem::take(&mut body[0].comments.before);
        let mut statement = match &mut body[..] {
            [Stmt { kind: StmtKind::If { condition, otherwise: None, .. }, .. }] => {
                *condition = flag.binary(BinaryOp::And, condition.take());
                body.remove(0)
            }
            [Stmt { kind: StmtKind::Block(block), .. }] => {
                when(flag, mem::take(&mut block.statements))
            }
            _ => when(flag, body),
        };
        statement.comments.before = before;
        self.statements.push(statement);
    }

    pub fn ends_in_return(&self) -> bool {
        let last = self.statements.last().filter(|_| self.open.is_none());
        last.is_some_and(|statement| matches!(statement.kind, StmtKind::Return(_)))
    }

    pub fn into_statements(mut self) -> Vec<Stmt> {
        self.close();
        self.statements
    }

    fn commented(&mut self, mut statement: Stmt) -> Stmt {
        let Comments { before, after } = mem::take(&mut self.comments);
        statement.comments.before.splice(0..0, before);
        statement.comments.after = statement.comments.after.or(after);
        statement
    }
}
