//! An `operator[]` that only picks a member becomes that member, as C has no name to keep for it.
//!
//! ```text
//! // Before           // After
//! packed[k]           packed.payload[k]
//! matrix[0][1]        matrix.columns[0].y
//! ```
//!
//! A constant subscript may decide the operator's `assert`, `if` and `switch`. This changes the
//! checked program before lowering, so that no analysis sees those calls or their failures.

use std::rc::Rc;

use super::walk::is_glvalue;
use crate::preprocess::TokenRange;
use crate::sema::checked::program::{CheckedProgram, Function, LocalId};
use crate::sema::checked::tree::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};
use crate::sema::constant::number::Number;

pub fn fold(program: &mut CheckedProgram) {
    let with_bodies = program.functions.iter().filter(|(_, function)| function.body.is_some());
    let (operators, others): (Vec<_>, Vec<_>) =
        with_bodies.map(|(id, _)| id).partition(|&id| is_subscript(&program.functions[id]));
    if operators.is_empty() {
        return;
    }
    let mut relied_on = Vec::new();
    // One operator may be written with another.
    for id in operators.into_iter().chain(others) {
        let Some(mut body) = program.functions[id].body.take() else { continue };
        Rc::make_mut(&mut body).walk_expressions_mut(&mut |expr| {
            if let Some(member) = picked_member(program, expr, &mut relied_on) {
                *expr = member;
            }
        });
        program.functions[id].body = Some(body);
    }
    program.evaluated.append(&mut relied_on);
}

fn is_subscript(function: &Function) -> bool {
    function.naming.name == "operator[]" && function.this.is_some() && !function.is_no_inline
}

/// Adds to `relied_on` the source whose macros the result no longer follows.
fn picked_member(
    program: &CheckedProgram,
    call: &Expr,
    relied_on: &mut Vec<TokenRange>,
) -> Option<Expr> {
    let ExprKind::Call { function, arguments, .. } = &call.kind else { return None };
    let function = Some(&program.functions[*function]).filter(|it| is_subscript(it))?;
    let body = function.body.as_ref()?;
    let ([object, index], &[parameter]) = (&arguments[..], &body.parameters[..]) else {
        return None;
    };
    if is_glvalue(index) || index.may_have_effects() {
        return None;
    }
    let mut run = Run { program, object, index, parameter, at: call.at, is_decided: false };
    let result = run.statement(&body.block)??;
    let member = run.path(result)?;
    relied_on.push(function.at);
    relied_on.extend(run.is_decided.then_some(index.at));
    Some(Expr { category: call.category, ..member })
}

/// One call. Its methods give `None` for whatever is more than the choice of a member.
struct Run<'r> {
    program: &'r CheckedProgram,
    object: &'r Expr,
    index: &'r Expr,
    parameter: LocalId,
    at: TokenRange,
    /// The subscript's value has decided something.
    is_decided: bool,
}

impl<'r> Run<'r> {
    /// What it returns, if it does.
    fn statement(&mut self, statement: &'r Stmt) -> Option<Option<&'r Expr>> {
        match &statement.kind {
            StmtKind::Return(Some(value)) => Some(Some(value)),
            StmtKind::Block(statements) => self.statements(statements),
            StmtKind::Case(_) => Some(None),
            StmtKind::Expr(expr) => self.does_nothing(expr).map(|()| None),
            StmtKind::If { condition, then, otherwise } => {
                let side =
                    if self.value(condition)? != 0 { Some(then) } else { otherwise.as_ref() };
                side.map_or(Some(None), |side| self.statement(side))
            }
            StmtKind::Switch { value, body } => {
                let StmtKind::Block(statements) = &body.kind else { return None };
                let case = |wanted: Option<i128>| {
                    statements.iter().position(|statement| {
                        matches!(&statement.kind, StmtKind::Case(label)
                            if label.as_ref().map(|it| it.1) == wanted)
                    })
                };
                let start = case(Some(self.value(value)?)).or_else(|| case(None))?;
                self.statements(&statements[start..])
            }
            _ => None,
        }
    }

    fn statements(&mut self, statements: &'r [Stmt]) -> Option<Option<&'r Expr>> {
        let mut outcomes = statements.iter().map(|statement| self.statement(statement));
        outcomes.find(|outcome| !matches!(outcome, Some(None))).unwrap_or(Some(None))
    }

    fn does_nothing(&mut self, expr: &Expr) -> Option<()> {
        match &expr.kind {
            ExprKind::Integer(_) => Some(()),
            ExprKind::Convert { operand, .. } => self.does_nothing(operand),
            ExprKind::Conditional(condition, then, otherwise) => {
                let side = if self.value(condition)? != 0 { then } else { otherwise };
                self.does_nothing(side)
            }
            _ => None,
        }
    }

    fn is_parameter(&self, place: &Expr) -> bool {
        matches!(place.kind, ExprKind::Local(id) if id == self.parameter)
    }

    fn number(&mut self, expr: &Expr) -> Option<Number> {
        self.value(expr).map(Number::Integer)
    }

    fn value(&mut self, expr: &Expr) -> Option<i128> {
        let scalar = self.program.arithmetic(expr.ty).filter(|scalar| !scalar.is_float())?;
        let result = match &expr.kind {
            ExprKind::Integer(value) => return Some(*value),
            ExprKind::Enumerator(id, index) => {
                return Some(self.program.enums[*id].enumerators[*index].value);
            }
            ExprKind::Load(place) if self.is_parameter(place) => {
                self.is_decided = true;
                return self.value(self.index);
            }
            ExprKind::Convert { operand, .. } => self.number(operand)?.convert(scalar),
            ExprKind::Unary(op, operand) => self.number(operand)?.unary(*op, scalar),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let first = self.value(left)?;
                let goes_on = (first != 0) == (*op == BinaryOp::And);
                return if goes_on { self.value(right) } else { Some(first) };
            }
            ExprKind::Binary(op, left, right) => {
                self.number(left)?.binary(*op, self.number(right)?, scalar)
            }
            _ => return None,
        };
        if let Ok(Number::Integer(value)) = result { Some(value) } else { None }
    }

    /// A way from `*this` through members and elements, with the caller's operands.
    fn path(&self, expr: &Expr) -> Option<Expr> {
        let inner = |operand| self.path(operand).map(Box::new);
        let kind = match &expr.kind {
            ExprKind::Dereference(pointer) if matches!(pointer.kind, ExprKind::This) => {
                return Some(self.object.clone());
            }
            ExprKind::Field(whole, index) => ExprKind::Field(inner(whole)?, *index),
            ExprKind::Base(whole, index) => ExprKind::Base(inner(whole)?, *index),
            ExprKind::Load(place) => ExprKind::Load(inner(place)?),
            ExprKind::Decay(array) => ExprKind::Decay(inner(array)?),
            ExprKind::Index(pointer, index) => {
                ExprKind::Index(inner(pointer)?, Box::new(self.subscript(index)?))
            }
            &ExprKind::Convert { ref operand, is_explicit, is_hierarchy } => {
                ExprKind::Convert { operand: inner(operand)?, is_explicit, is_hierarchy }
            }
            _ => return None,
        };
        Some(Expr { kind, at: self.at, ..*expr })
    }

    fn subscript(&self, expr: &Expr) -> Option<Expr> {
        let kind = match &expr.kind {
            ExprKind::Load(place) if self.is_parameter(place) => return Some(self.index.clone()),
            &ExprKind::Integer(value) => ExprKind::Integer(value),
            &ExprKind::Convert { ref operand, is_explicit, is_hierarchy } => {
                let operand = Box::new(self.subscript(operand)?);
                ExprKind::Convert { operand, is_explicit, is_hierarchy }
            }
            _ => return None,
        };
        Some(Expr { kind, at: self.at, ..*expr })
    }
}
