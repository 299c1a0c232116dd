//! Walks over the checked tree, and small questions about it.

use super::tree::{Body, Category, Expr, ExprKind, Stmt, StmtKind};

macro_rules! operands {
    ($name:ident, $visited:ty, $filler:ident $(, $mut:tt)?) => {
        /// Visits the direct operands, but not the statements of a `Statements`.
        pub fn $name<'e>(&'e $($mut)? self, visit: &mut dyn FnMut($visited)) {
            use ExprKind::*;
            match &$($mut)? self.kind {
                Integer(_) | Float(_) | String(_) | Null | Enumerator(..) | SizeOf(_) | Local(_)
                | Global(_) | Function(_) | This | Initialised | Zero | Indeterminate
                | Statements(_, None) => {}
                Field(a, _) | Base(a, _) | Derived(a, _) | Dereference(a) | AddressOf(a) | Load(a)
                | Decay(a) | Unary(_, a) | Union(_, a) | Destroy(a) | Statements(_, Some(a))
                | Convert { operand: a, .. } | Step { target: a, .. }
                | Materialize { value: a, .. } => visit(a),
                Index(a, b) | Binary(_, a, b) | Comma(a, b) | Assign(a, b) | Emplace(a, b)
                | Compound { target: a, value: b, .. } => {
                    [a, b].into_iter().for_each(|operand| visit(operand))
                }
                Conditional(a, b, c) => [a, b, c].into_iter().for_each(|operand| visit(operand)),
                Call { arguments, .. } | Construct { arguments, .. } => {
                    arguments.into_iter().for_each(visit)
                }
                CallPointer(pointer, arguments) => {
                    [&$($mut)? **pointer].into_iter().chain(arguments).for_each(visit)
                }
                Aggregate { elements, filler } => {
                    elements.into_iter().chain(filler.$filler()).for_each(visit)
                }
            }
        }
    };
}

impl Expr {
    operands!(each_operand, &'e Expr, as_deref);
    operands!(each_operand_mut, &'e mut Expr, as_deref_mut, mut);

    pub fn may_have_effects(&self) -> bool {
        use ExprKind::*;
        let mut has_effects = matches!(
            self.kind,
            Assign(..)
                | Compound { .. }
                | Step { .. }
                | Call { .. }
                | CallPointer(..)
                | Construct { .. }
                | Emplace(..)
                | Destroy(_)
                | Statements(..)
        );
        self.each_operand(&mut |operand| has_effects = has_effects || operand.may_have_effects());
        has_effects
    }

    fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        if let ExprKind::Statements(statements, _) = &mut self.kind {
            statements.iter_mut().for_each(|statement| statement.walk_mut(visit));
        }
        self.each_operand_mut(&mut |operand| operand.walk_mut(visit));
        visit(self);
    }
}

impl Body {
    /// Visits every expression at any depth, operands before their operation.
    pub fn walk_expressions_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.initializers.iter_mut().for_each(|(_, value)| value.walk_mut(visit));
        self.block.walk_mut(visit);
    }
}

impl Stmt {
    fn walk_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        use StmtKind::*;
        let (expressions, statements): (Vec<_>, Vec<&mut Stmt>) = match &mut self.kind {
            Expr(expr) | Return(Some(expr)) => (vec![expr], Vec::new()),
            Declare(variables) => (variables.iter_mut().flat_map(|it| &mut it.1).collect(), vec![]),
            Block(statements) => (Vec::new(), statements.iter_mut().collect()),
            If { condition, then, otherwise } => (
                vec![condition],
                otherwise.as_deref_mut().into_iter().chain([&mut **then]).collect(),
            ),
            Switch { value, body } => (vec![value], vec![body]),
            Loop(repeat) => (
                repeat.condition.iter_mut().chain(&mut repeat.step).collect(),
                repeat.init.iter_mut().chain([&mut repeat.body]).collect(),
            ),
            Asm(asm) => {
                let operands = asm.outputs.iter_mut().chain(&mut asm.inputs);
                (operands.map(|it| &mut it.1).collect(), Vec::new())
            }
            DeclareGlobal(_) | Case(_) | Label(_) | Goto(_) | Break | Continue | Return(None) => {
                return;
            }
        };
        expressions.into_iter().for_each(|expr| expr.walk_mut(visit));
        statements.into_iter().for_each(|statement| statement.walk_mut(visit));
    }
}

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
