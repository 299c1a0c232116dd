//! Small questions about one expression or statement.

use super::{Block, Expr, ExprKind, GlobalId, LocalId, Module, Stmt, StmtKind};

impl Expr {
    /// Whether it, or any expression in it, passes the test.
    pub fn contains(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found = found || test(part));
        found
    }

    pub fn without_casts(&self) -> &Expr {
        match &self.kind {
            ExprKind::Cast { operand, .. } => operand.without_casts(),
            _ => self,
        }
    }

    pub fn as_local(&self) -> Option<LocalId> {
        if let ExprKind::Local(id) = self.kind { Some(id) } else { None }
    }

    /// What an assignment, `++` or `--` changes.
    pub fn assigned_place(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The variable that an lvalue is, or is a member of. An array's element has none.
    pub fn local_under_members(&self) -> Option<LocalId> {
        match &self.kind {
            ExprKind::Member(whole, _) => whole.local_under_members(),
            _ => self.as_local(),
        }
    }

    /// The variable that an lvalue is, or is a member or an element of.
    pub fn underlying_local(&self) -> Option<LocalId> {
        self.underlying_object().as_local()
    }

    /// As [`Self::underlying_local`], for a variable that is not automatic.
    pub fn underlying_global(&self) -> Option<GlobalId> {
        if let ExprKind::Global(id) = self.underlying_object().kind { Some(id) } else { None }
    }

    fn underlying_object(&self) -> &Expr {
        match &self.kind {
            ExprKind::Member(whole, _) => whole.underlying_object(),
            ExprKind::Index(pointer, _) => match &pointer.kind {
                ExprKind::Decay(array) => array.underlying_object(),
                _ => self,
            },
            _ => self,
        }
    }
}

impl Stmt {
    /// Visits every expression at any depth.
    pub fn walk_expressions(&self, visit: &mut impl FnMut(&Expr)) {
        if let StmtKind::Loop(repeat) = &self.kind {
            repeat.init.iter().for_each(|init| init.each_expression(&mut |it| it.walk(visit)));
        }
        self.each_expression(&mut |expr| expr.walk(visit));
        self.blocks().for_each(|block| block.walk_expressions(visit));
    }

    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match &self.kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => [Some(body), None],
            StmtKind::If { then, otherwise, .. } => [Some(then), otherwise.as_ref()],
            StmtKind::Loop(repeat) => [Some(&repeat.body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}

impl Block {
    /// Whether a statement at any depth passes the test.
    pub fn contains_statement(&self, test: impl Fn(&Stmt) -> bool) -> bool {
        let mut found = false;
        self.walk_statements(&mut |statement| found = found || test(statement));
        found
    }

    /// Whether an expression at any depth passes the test.
    pub fn contains_expression(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk_expressions(&mut |expr| found = found || test(expr));
        found
    }

    pub fn has_labels(&self) -> bool {
        self.contains_statement(|statement| matches!(statement.kind, StmtKind::Label(_)))
    }
}

impl Module {
    /// Whether an lvalue is `volatile` memory.
    pub fn is_volatile(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(id) => self.globals[*id].variable.is_volatile,
            ExprKind::Dereference(pointer) | ExprKind::Index(pointer, _) => match &pointer.kind {
                ExprKind::Decay(array) if self.is_volatile(array) => true,
                _ => pointer.ty.as_pointer().is_some_and(|pointer| pointer.is_volatile),
            },
            ExprKind::Member(whole, index) => {
                let fields = whole.ty.as_struct().map(|id| &self.structs[id].fields);
                fields.is_some_and(|it| it[*index].variable.is_volatile) || self.is_volatile(whole)
            }
            _ => false,
        }
    }
}

/// Whether an expression calls or changes anything.
pub fn has_effects(expr: &Expr) -> bool {
    use ExprKind::{Assign, Builtin, Call, Step};
    expr.contains(|part| matches!(part.kind, Call(..) | Builtin(..) | Assign(..) | Step { .. }))
}

/// Whether control cannot run off the end of these statements, judging by the last alone.
pub fn ends_in_jump(statements: &[Stmt]) -> bool {
    use StmtKind::*;
    let last = statements.iter().rfind(|statement| !matches!(statement.kind, Empty));
    last.is_some_and(|last| matches!(last.kind, Return(_) | Break | Continue | Goto(_)))
}
