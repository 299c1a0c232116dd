//! Writes out the arithmetic on doubles that `+=` and `++` hide.
//!
//! ```text
//! // Before            // After
//! sums[next()] += x;   cu2cl_kept_1 = next(), sums[cu2cl_kept_1] = sums[cu2cl_kept_1] + x;
//! ```

use la_arena::Arena;

use crate::ir::{BinaryOp, Expr, ExprKind, Function, LocalId, Type, Variable, build, has_effects};

pub fn write_out(function: &mut Function) {
    let mut temporaries = Temporaries { locals: &mut function.locals, all: Vec::new() };
    function.body.walk_expressions_mut(&mut |expr| temporaries.write_out(expr));
    let declarations = temporaries.all.into_iter().map(|id| build::declare(id, None));
    function.body.statements.splice(..0, declarations);
}

struct Temporaries<'f> {
    locals: &'f mut Arena<Variable>,
    all: Vec<LocalId>,
}

impl Temporaries<'_> {
    fn write_out(&mut self, expr: &mut Expr) {
        let mut earlier = Vec::new();
        match &mut expr.kind {
            ExprKind::Assign(Some(_), target, value) if value.ty == Type::DOUBLE => {
                self.make_repeatable(target, &mut earlier);
                build::write_out_assignment(expr);
            }
            ExprKind::Step { target, is_increment, is_prefix } if target.ty == Type::DOUBLE => {
                self.make_repeatable(target, &mut earlier);
                let mut old = (**target).clone();
                if !*is_prefix {
                    self.keep(&mut old, &mut earlier);
                }
                let op = if *is_increment { BinaryOp::Add } else { BinaryOp::Subtract };
                let one = Expr::new(ExprKind::Float(1.0, None), Type::DOUBLE, expr.span);
                let step = target.take().assign(old.clone().binary(op, one));
                *expr = if *is_prefix { step } else { build::comma(step, old) };
            }
            _ => {}
        }
        for first in earlier.into_iter().rev() {
            *expr = build::comma(first, expr.take());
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
        let name = format!("cu2cl_kept_{}", self.all.len() + 1);
        let id = self.locals.alloc(build::variable(name, value.ty.clone()));
        self.all.push(id);
        let kept = Expr { span: value.span, ..Expr::local(id, value.ty.clone()) };
        earlier.push(kept.clone().assign(std::mem::replace(value, kept)));
    }
}
