//! Builds small pieces of the intermediate form. An operation takes its first operand's span.
//!
//! Those named `folded_…` simplify, and may give something other than that operation.

use std::ops::Range;
use std::rc::Rc;

use la_arena::Arena;

use super::{
    BinaryOp, Block, BuiltinId, Expr, ExprKind, Function, LocalId, Loop, LoopForm, Notation,
    Pointer, Scalar, Space, Stmt, StmtKind, Type, UnaryOp, Variable, has_effects,
};
use crate::source::Span;

pub fn pointer_type(pointee: Type, is_const: bool, is_volatile: bool) -> Type {
    Type::Pointer(Rc::new(Pointer { pointee, is_const, is_volatile, ..Default::default() }))
}

/// An array's element, or the type itself.
pub fn element(ty: &Type) -> &Type {
    if let Type::Array(element, _) = ty { element } else { ty }
}

pub fn variable(name: impl Into<String>, ty: Type) -> Variable {
    Variable { name: name.into(), ty, ..Variable::default() }
}

pub fn local(function: &Function, id: LocalId) -> Expr {
    Expr::local(id, function.locals[id].ty.clone())
}

pub fn zero(ty: Type) -> Expr {
    let kind = match &ty {
        Type::Void => return int(0).cast(ty),
        Type::Scalar(scalar) if scalar.is_float() => ExprKind::Float(0.0, None),
        Type::Scalar(_) => return Expr::integer(0, ty),
        Type::Pointer(_) => ExprKind::Null,
        Type::Array(..) | Type::Struct(_) => ExprKind::Composite(Vec::new()),
    };
    Expr::new(kind, ty, Span::default())
}

pub fn int(value: impl Into<i128>) -> Expr {
    let value = value.into();
    Expr::integer(value, if i32::try_from(value).is_ok() { Type::INT } else { Type::LONG })
}

pub fn boolean(value: bool) -> Expr {
    Expr::integer(value.into(), Type::BOOL)
}

pub fn hexadecimal(value: u64, ty: Type) -> Expr {
    let notation = Notation::Hexadecimal { digits: 1, is_upper: false };
    Expr::new(ExprKind::Integer(value.into(), notation), ty, Span::default())
}

/// This value as a `ty`, by a cast that is always printed if it needs one.
pub fn explicit_cast(operand: Expr, ty: Type) -> Expr {
    if operand.ty == ty {
        return operand;
    }
    let span = operand.span;
    Expr::new(ExprKind::Cast { operand: Box::new(operand), is_explicit: true }, ty, span)
}

pub fn not(condition: Expr) -> Expr {
    let span = condition.span;
    Expr::new(ExprKind::Unary(UnaryOp::Not, Box::new(condition)), Type::BOOL, span)
}

pub fn folded_not(condition: Expr) -> Expr {
    let span = condition.span;
    let kind = match condition.kind {
        ExprKind::Unary(UnaryOp::Not, operand) => return *operand,
        ExprKind::Binary(BinaryOp::Equal, a, b) => ExprKind::Binary(BinaryOp::NotEqual, a, b),
        ExprKind::Binary(BinaryOp::NotEqual, a, b) => ExprKind::Binary(BinaryOp::Equal, a, b),
        _ => return not(condition),
    };
    Expr::new(kind, Type::BOOL, span)
}

pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    let (ty, span) = (then.ty.clone(), condition.span);
    let otherwise = otherwise.cast(ty.clone());
    Expr::new(ExprKind::Conditional(condition.into(), then.into(), otherwise.into()), ty, span)
}

pub fn comma(first: Expr, second: Expr) -> Expr {
    let (ty, span) = (second.ty.clone(), first.span);
    Expr::new(ExprKind::Comma(first.into(), second.into()), ty, span)
}

/// `value`, after the effects of `first`, if it has any.
pub fn after(first: Expr, value: Expr) -> Expr {
    if !has_effects(&first) {
        return value;
    }
    comma(first.cast(Type::Void), value)
}

pub fn dereference(pointer: Expr) -> Expr {
    let ty = pointer.ty.as_pointer().map(|pointer| pointer.pointee.clone()).unwrap_or_default();
    let span = pointer.span;
    Expr::new(ExprKind::Dereference(Box::new(pointer)), ty, span)
}

/// What a pointer points to. A function's number stands for the function too.
pub fn folded_dereference(pointer: Expr) -> Expr {
    let Some(target) = pointer.ty.as_pointer() else { return pointer };
    let ty = target.pointee.clone();
    let only_adds_const = |operand: &Expr| {
        operand.ty.as_pointer().is_some_and(|source| {
            source.pointee == ty
                && source.is_volatile == target.is_volatile
                && source.is_const <= target.is_const
        })
    };
    match pointer.kind {
        ExprKind::AddressOf(place) if place.ty == ty => *place,
        ExprKind::Cast { operand, .. } if only_adds_const(&operand) => folded_dereference(*operand),
        _ => dereference(pointer),
    }
}

pub fn address_of(place: Expr, ty: Type) -> Expr {
    let span = place.span;
    Expr::new(ExprKind::AddressOf(Box::new(place)), ty, span)
}

/// A pointer to an array's first element.
pub fn decay(array: Expr, space: Space) -> Expr {
    let (ty, span) = (Type::pointer_to(element(&array.ty).clone(), space), array.span);
    Expr::new(ExprKind::Decay(Box::new(array)), ty, span)
}

pub fn index(pointer: Expr, index: Expr) -> Expr {
    let ty = pointer.ty.as_pointer().map(|target| target.pointee.clone()).unwrap_or_default();
    let span = pointer.span;
    Expr::new(ExprKind::Index(pointer.into(), index.into()), ty, span)
}

pub fn member(whole: Expr, index: usize, ty: Type) -> Expr {
    let span = whole.span;
    Expr::new(ExprKind::Member(whole.into(), index), ty, span)
}

/// A pointer of another type, so many bytes further on.
pub fn offset_pointer(pointer: Expr, bytes: i64, ty: Type) -> Expr {
    if bytes == 0 {
        return explicit_cast(pointer, ty);
    }
    let is_const = pointer.ty.as_pointer().is_some_and(|target| target.is_const);
    let start = explicit_cast(pointer, pointer_type(Type::Scalar(Scalar::Char), is_const, false));
    let op = if bytes < 0 { BinaryOp::Subtract } else { BinaryOp::Add };
    explicit_cast(start.binary(op, int(bytes.unsigned_abs())), ty)
}

/// A call of a builtin that stands for nothing in the source.
pub fn call_builtin(builtin: BuiltinId, arguments: Vec<Expr>, ty: Type) -> Expr {
    Expr::new(ExprKind::Builtin(builtin, arguments), ty, Span::default())
}

/// A statement that stands for nothing in the source.
pub fn statement(kind: StmtKind) -> Stmt {
    Stmt::new(kind, Span::default())
}

pub fn declare(id: LocalId, initializer: Option<Expr>) -> Stmt {
    let span = initializer.as_ref().map_or_else(Span::default, |value| value.span);
    Stmt::new(StmtKind::Declare(vec![(id, initializer)]), span)
}

/// An `if` with no `else`.
pub fn when(condition: Expr, statements: Vec<Stmt>) -> Stmt {
    let is_bare =
        matches!(&statements[..], [Stmt { kind: StmtKind::Expr(_) | StmtKind::Return(_), .. }]);
    let span = statements.first().map_or(condition.span, |first| first.span);
    Stmt::new(
        StmtKind::If { condition, then: Block { statements, is_bare }, otherwise: None },
        span,
    )
}

/// A `for` loop that declares a counter of this type, and takes it through the indices.
pub fn count(id: LocalId, ty: Type, indices: Range<u64>, is_reversed: bool, body: Block) -> Loop {
    let (first, op, bound) = match is_reversed {
        true => (indices.end - 1, BinaryOp::GreaterEqual, indices.start),
        false => (indices.start, BinaryOp::Less, indices.end),
    };
    let [first, bound] = [first, bound].map(|value| Expr::integer(value.into(), ty.clone()));
    let counter = Expr::local(id, ty.clone());
    let target = counter.clone().into();
    let step = ExprKind::Step { target, is_increment: !is_reversed, is_prefix: false };
    Loop {
        form: LoopForm::For,
        init: Some(declare(id, Some(first))),
        condition: Some(counter.binary(op, bound)),
        step: Some(Expr::new(step, ty, Span::default())),
        body,
        unroll: None,
        may_wait: false,
    }
}

/// An `if` with no empty side, or nothing if both are empty.
pub fn folded_if(condition: Expr, then: Vec<Stmt>, otherwise: Vec<Stmt>) -> StmtKind {
    let bare = |statements| Block { statements, is_bare: true };
    if then.is_empty() {
        return StmtKind::If {
            condition: folded_not(condition),
            then: bare(otherwise),
            otherwise: None,
        };
    }
    let otherwise = (!otherwise.is_empty()).then(|| bare(otherwise));
    StmtKind::If { condition, then: bare(then), otherwise }
}

/// The statements as one expression, if there are some and all are expressions.
pub fn as_expression(statements: Vec<Stmt>) -> Result<Expr, Vec<Stmt>> {
    if !statements.iter().all(|statement| matches!(statement.kind, StmtKind::Expr(_))) {
        return Err(statements);
    }
    let expressions = statements.into_iter().filter_map(|statement| match statement.kind {
        StmtKind::Expr(expr) => Some(expr),
        _ => None,
    });
    expressions.reduce(comma).ok_or_else(Vec::new)
}

/// Turns `a += b` into `a = a + b`. The rules of `ExprKind::Assign` say where that is the same.
pub fn write_out_assignment(expr: &mut Expr) {
    let ExprKind::Assign(Some(op), target, value) = &mut expr.kind else { return };
    let result = (**target).clone().cast(value.ty.clone()).binary(*op, value.take());
    let result = result.cast(target.ty.clone());
    *expr = target.take().assign(result);
}

/// A kernel without its body, and with no variables but its parameters.
pub fn head_of(function: &Function) -> Function {
    let mut locals = Arena::default();
    let parameters =
        function.parameters.iter().map(|&id| locals.alloc(function.locals[id].clone()));
    Function {
        name: function.name.clone(),
        origin: function.origin.clone(),
        parameters: parameters.collect(),
        locals,
        kernel: function.kernel.clone(),
        ..Function::default()
    }
}

/// Gives a parameter's place to a new one of another type, and returns its value. The old one is
/// now a variable that the caller must declare.
pub fn replace_parameter(function: &mut Function, index: usize, ty: Type) -> Expr {
    let old = &function.locals[function.parameters[index]];
    let new = Variable { span: old.span, ..variable(format!("{}_argument", old.name), ty) };
    function.parameters[index] = function.locals.alloc(new);
    local(function, function.parameters[index])
}
