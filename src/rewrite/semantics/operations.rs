//! Brings floating-point operations into the open, for the second forms that replace them by calls.
//!
//! ```text
//! // Before            // After
//! sums[next()] += x;   cu2cl_kept_1 = next(), sums[cu2cl_kept_1] = sums[cu2cl_kept_1] + x;
//! ```

use la_arena::Arena;
use rustc_hash::FxHashSet;

use crate::headers;
use crate::ir::{
    BinaryOp, Expr, ExprKind, Function, LocalId, Marks, Module, Scalar, Type, UnaryOp, Variable,
    build, has_effects,
};
use crate::marks::Standard;

/// The snippet that has a function's name after this prefix, called as that function is. The
/// function is one of OpenCL C or of another snippet.
pub fn counterpart(marks: &Marks, prefix: &str) -> Option<Marks> {
    let template = marks.opencl.as_ref()?.text();
    let (name, arguments) = template.split_at(template.find('(').unwrap_or(template.len()));
    let name = format!("{prefix}{}", name.trim_start_matches("cu2cl_"));
    let snippet = headers::snippet(&name).or_else(|| headers::snippet(&(name + "_$space")))?;
    let call = Marks::opencl(&format!("{}{arguments}", snippet.name)).needing(snippet);
    Some(Marks { extension: marks.extension, ..call })
}

/// Inline PTX writes its operators as builtins, which `-ftz` and `-prec-div` leave alone.
pub fn write_out_operator(module: &Module, expr: &mut Expr) {
    let ExprKind::Builtin(id, operands) = &mut expr.kind else { return };
    let op = match module.builtins[*id].marks.standard() {
        Some(Standard::Add) => BinaryOp::Add,
        Some(Standard::Subtract) => BinaryOp::Subtract,
        Some(Standard::Multiply) => BinaryOp::Multiply,
        Some(Standard::Divide) => BinaryOp::Divide,
        Some(Standard::Equal) => BinaryOp::Equal,
        Some(Standard::Negate) => return *expr = negated(operands[0].take()),
        _ => return,
    };
    expr.kind = ExprKind::Binary(op, operands[0].take().into(), operands[1].take().into());
}

pub fn negated(value: Expr) -> Expr {
    let (ty, span) = (value.ty.clone(), value.span);
    Expr::new(ExprKind::Unary(UnaryOp::Negate, value.into()), ty, span)
}

/// The operands of `fma`, if this is a sum or difference with a product, which nvcc fuses.
pub fn take_fused(expr: &mut Expr) -> Option<[Expr; 3]> {
    use BinaryOp::{Add, Multiply, Subtract};
    let ExprKind::Binary(op @ (Add | Subtract), left, right) = &mut expr.kind else { return None };
    let signed = |it: Expr| if *op == Subtract { negated(it) } else { it };
    match (&mut left.kind, &mut right.kind) {
        (ExprKind::Binary(Multiply, x, y), _) => Some([x.take(), y.take(), signed(right.take())]),
        (_, ExprKind::Binary(Multiply, x, y)) => Some([signed(x.take()), y.take(), left.take()]),
        _ => None,
    }
}

/// Writes out the arithmetic in this type that `+=` and `++` hide.
pub fn write_out_assignments(module: &Module, function: &mut Function, scalar: Scalar) {
    let mut exposed = FxHashSet::default();
    function.body.walk_expressions(&mut |expr| {
        if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = &expr.kind {
            exposed.extend(variable_of(place));
        }
    });
    let locals = &mut function.locals;
    let mut temporaries = Temporaries { module, scalar, exposed, locals, all: Vec::new() };
    function.body.walk_expressions_mut(&mut |expr| temporaries.write_out(expr));
    let declarations = temporaries.all.into_iter().map(|id| build::declare(id, None));
    function.body.statements.splice(..0, declarations);
}

/// The variable that a place is, or is a member of.
fn variable_of(place: &Expr) -> Option<LocalId> {
    match &place.kind {
        ExprKind::Local(id) => Some(*id),
        ExprKind::Member(whole, _) => variable_of(whole),
        _ => None,
    }
}

struct Temporaries<'f> {
    module: &'f Module,
    scalar: Scalar,
    /// The variables that a pointer may reach.
    exposed: FxHashSet<LocalId>,
    locals: &'f mut Arena<Variable>,
    all: Vec<LocalId>,
}

impl Temporaries<'_> {
    fn write_out(&mut self, expr: &mut Expr) {
        let (mut earlier, ty) = (Vec::new(), Type::Scalar(self.scalar));
        match &mut expr.kind {
            ExprKind::Assign(Some(_), target, value) if value.ty == ty => {
                if variable_of(target).is_none_or(|id| self.exposed.contains(&id)) {
                    self.finish_writes(value, &mut earlier);
                }
                self.make_repeatable(target, &mut earlier);
                build::write_out_assignment(expr);
            }
            ExprKind::Step { target, is_increment, is_prefix } if target.ty == ty => {
                self.make_repeatable(target, &mut earlier);
                let mut old = (**target).clone();
                if !*is_prefix {
                    self.keep(&mut old, &mut earlier);
                }
                let op = if *is_increment { BinaryOp::Add } else { BinaryOp::Subtract };
                let one = Expr::new(ExprKind::Float(1.0, None), ty, expr.span);
                let step = target.take().assign(old.clone().binary(op, one));
                *expr = if *is_prefix { step } else { build::comma(step, old) };
            }
            _ => {}
        }
        for first in earlier.into_iter().rev() {
            *expr = build::comma(first, expr.take());
        }
    }

    /// Moves the calls that could write the target to `earlier`, since `+=` reads it after them.
    /// A product stays, so that it can be fused.
    fn finish_writes(&mut self, value: &mut Expr, earlier: &mut Vec<Expr>) {
        let may_write = |part: &Expr| match part.kind {
            ExprKind::Builtin(id, _) => self.module.builtins[id].marks.effects().writes,
            _ => matches!(part.kind, ExprKind::Call(..)),
        };
        if matches!(value.kind, ExprKind::Binary(BinaryOp::Multiply, ..)) {
            value.each_operand_mut(&mut |factor| self.finish_writes(factor, earlier));
        } else if value.contains(may_write) {
            self.keep(value, earlier);
        }
    }

    /// Moves the effects of finding a place to `earlier`.
    fn make_repeatable(&mut self, place: &mut Expr, earlier: &mut Vec<Expr>) {
        match &mut place.kind {
            ExprKind::Member(whole, _) => self.make_repeatable(whole, earlier),
            _ => place.each_operand_mut(&mut |operand| {
                if has_effects(operand) {
                    self.keep(operand, earlier);
                }
            }),
        }
    }

    fn keep(&mut self, value: &mut Expr, earlier: &mut Vec<Expr>) {
        // Names are settled by now, and none of the author's has this prefix.
        let name = format!("cu2cl_kept_{}", self.locals.len());
        let id = self.locals.alloc(build::variable(name, value.ty.clone()));
        self.all.push(id);
        let kept = Expr { span: value.span, ..Expr::local(id, value.ty.clone()) };
        earlier.push(kept.clone().assign(std::mem::replace(value, kept)));
    }
}
