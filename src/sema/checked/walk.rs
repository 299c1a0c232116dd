//! Walks over the checked tree, and small questions about it.

use super::tree::{Category, Expr, ExprKind, Stmt, StmtKind};

/// A direct part of a statement or expression.
#[derive(Clone, Copy)]
pub enum Node<'p> {
    Stmt(&'p Stmt),
    Expr(&'p Expr),
}

impl<'p> Node<'p> {
    pub fn each_part(self, visit: &mut impl FnMut(Node<'p>)) {
        match self {
            Self::Stmt(statement) => statement_parts(statement, visit),
            Self::Expr(expr) => expression_parts(expr, visit),
        }
    }

    /// Visits this node and all inside it.
    pub fn walk(self, visit: &mut impl FnMut(Node<'p>)) {
        visit(self);
        self.each_part(&mut |part| part.walk(visit));
    }
}

fn statement_parts<'p>(statement: &'p Stmt, visit: &mut impl FnMut(Node<'p>)) {
    use StmtKind::*;
    match &statement.kind {
        Expr(expr) | Return(Some(expr)) => visit(Node::Expr(expr)),
        Declare(variables) => {
            variables.iter().flat_map(|(_, value)| value).map(Node::Expr).for_each(visit);
        }
        Block(statements) => statements.iter().map(Node::Stmt).for_each(visit),
        If { condition, then, otherwise } => {
            visit(Node::Expr(condition));
            visit(Node::Stmt(then));
            otherwise.as_deref().into_iter().map(Node::Stmt).for_each(visit);
        }
        Switch { value, body } => {
            visit(Node::Expr(value));
            visit(Node::Stmt(body));
        }
        Loop(repeat) => {
            repeat.init.iter().map(Node::Stmt).for_each(&mut *visit);
            repeat.condition.iter().chain(&repeat.step).map(Node::Expr).for_each(&mut *visit);
            visit(Node::Stmt(&repeat.body));
        }
        Asm(asm) => {
            asm.outputs
                .iter()
                .chain(&asm.inputs)
                .for_each(|(_, operand)| visit(Node::Expr(operand)));
        }
        DeclareGlobal(_) | Case(_) | Label(_) | Goto(_) | Break | Continue | Return(None) => {}
    }
}

fn expression_parts<'p>(expr: &'p Expr, visit: &mut impl FnMut(Node<'p>)) {
    if let ExprKind::Statements(statements, value) = &expr.kind {
        statements.iter().map(Node::Stmt).chain(value.as_deref().map(Node::Expr)).for_each(visit);
    } else {
        expr.each_operand(&mut |operand| visit(Node::Expr(operand)));
    }
}

/// Whether the expression, or any inside it, passes the test.
pub fn contains(expr: &Expr, test: impl Fn(&ExprKind) -> bool) -> bool {
    let mut found = false;
    Node::Expr(expr)
        .walk(&mut |node| found |= matches!(node, Node::Expr(expr) if test(&expr.kind)));
    found
}

/// The same object, without the conversions that change only its qualifiers or category.
pub fn same_object(mut expr: &Expr) -> &Expr {
    while let ExprKind::Convert { operand, .. } = &expr.kind
        && is_glvalue(expr)
    {
        expr = operand;
    }
    expr
}

pub fn is_glvalue(expr: &Expr) -> bool {
    expr.category != Category::Prvalue
}
