//! Walks over statements and expressions, each in a reading and a changing form.

use super::{Block, Expr, ExprKind, Stmt, StmtKind};

macro_rules! walks {
    ($operands:ident, $walk:ident, $parts:ident, $statements:ident, $expressions:ident $(, $mut:tt)?) => {
        impl Expr {
            /// Visits the direct operands, left to right.
            pub fn $operands(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr)) {
                use ExprKind::*;
                match &$($mut)? self.kind {
                    Integer(..) | Float(..) | String(_) | Null | Constant(_) | SizeOf(_) | Local(_)
                    | Global(_) | WorkItem(..) => {}
                    Member(a, _) | Dereference(a) | AddressOf(a) | Decay(a) | Unary(_, a)
                    | Union(_, a) | Cast { operand: a, .. } | Step { target: a, .. } => visit(a),
                    Index(a, b) | Binary(_, a, b) | Comma(a, b) | Assign(_, a, b) => {
                        visit(a);
                        visit(b);
                    }
                    Conditional(a, b, c) => {
                        visit(a);
                        visit(b);
                        visit(c);
                    }
                    Call(_, list) | Builtin(_, list) | Composite(list) => {
                        for operand in list {
                            visit(operand);
                        }
                    }
                }
            }

            /// Visits every expression in this one, operands before their operation.
            pub fn $walk(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr)) {
                self.$operands(&mut |operand| operand.$walk(visit));
                visit(self);
            }
        }

        impl Stmt {
            /// Visits the statement's own full expressions, not those of statements inside it. A
            /// loop's `init` is a statement inside it.
            pub fn $parts(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr)) {
                use StmtKind::*;
                match &$($mut)? self.kind {
                    Expr(expr) | Return(Some(expr)) | Case(Some((expr, _)))
                    | If { condition: expr, .. } | Switch { value: expr, .. } => visit(expr),
                    Declare(variables) => {
                        for (_, initializer) in variables {
                            if let Some(initializer) = initializer {
                                visit(initializer);
                            }
                        }
                    }
                    Loop(repeat) => {
                        for expr in [&$($mut)? repeat.condition, &$($mut)? repeat.step].into_iter().flatten() {
                            visit(expr);
                        }
                    }
                    Asm(asm) => {
                        for (_, operand) in (&$($mut)? asm.outputs).into_iter().chain(&$($mut)? asm.inputs) {
                            visit(operand);
                        }
                    }
                    Empty | DeclareGlobal(_) | Block(_) | Case(None) | Label(_) | Goto(_) | Break
                    | Continue | Return(None) => {}
                }
            }
        }

        impl Block {
            /// Visits every statement at any depth, each before those inside it.
            pub fn $statements(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Stmt)) {
                for statement in &$($mut)? self.statements {
                    visit(statement);
                    match &$($mut)? statement.kind {
                        StmtKind::Block(body) | StmtKind::Switch { body, .. } => body.$statements(visit),
                        StmtKind::If { then, otherwise, .. } => {
                            then.$statements(visit);
                            if let Some(otherwise) = otherwise {
                                otherwise.$statements(visit);
                            }
                        }
                        StmtKind::Loop(repeat) => {
                            if let Some(init) = &$($mut)? repeat.init {
                                visit(init);
                            }
                            repeat.body.$statements(visit);
                        }
                        _ => {}
                    }
                }
            }

            /// Visits every expression at any depth, operands before their operation.
            pub fn $expressions(&$($mut)? self, visit: &mut impl FnMut(&$($mut)? Expr)) {
                self.$statements(&mut |statement| statement.$parts(&mut |expr| expr.$walk(visit)));
            }
        }
    };
}

walks!(each_operand, walk, each_expression, walk_statements, walk_expressions);
walks!(
    each_operand_mut,
    walk_mut,
    each_expression_mut,
    walk_statements_mut,
    walk_expressions_mut,
    mut
);

impl Block {
    /// Replaces every statement at any depth, after those inside it, by what `expand` adds to the
    /// list. A loop's `init` is not visited by itself.
    pub fn expand_statements(&mut self, expand: &mut impl FnMut(Stmt, &mut Vec<Stmt>)) {
        for mut statement in std::mem::take(&mut self.statements) {
            match &mut statement.kind {
                StmtKind::Block(body) | StmtKind::Switch { body, .. } => {
                    body.expand_statements(expand)
                }
                StmtKind::If { then, otherwise, .. } => {
                    then.expand_statements(expand);
                    otherwise.iter_mut().for_each(|block| block.expand_statements(expand));
                }
                StmtKind::Loop(repeat) => repeat.body.expand_statements(expand),
                _ => {}
            }
            expand(statement, &mut self.statements);
        }
    }
}
