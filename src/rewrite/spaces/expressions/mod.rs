//! Rewrites a function's body for one solution, operands first.
//!
//! An lvalue behind a tagged pointer is first rewritten to its address. Its parent then knows what
//! to do with it: load it, store to it, or go on to a member.

mod calls;
mod memory;

use std::slice;

use super::constraints::Slot;
use super::shape::{Facts, Shape};
use super::solve::Solution;
use super::specialise::Specialiser;
use super::{integers, tagged};
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    Asm, BinaryOp, Block, Expr, ExprKind, Function, Space, Stmt, StmtKind, Type, build,
};
use crate::source::Span;

/// What a body was found to do.
#[derive(Default)]
pub struct BodyEffects {
    pub follows_foreign_addresses: bool,
    pub stored_constant: Option<Span>,
    pub problems: Vec<Problem>,
}

/// With a `caller`, errors are reported there.
pub fn rewrite(
    specialiser: &mut Specialiser,
    solution: &Solution,
    original: &Function,
    body: &mut Block,
    caller: Option<Span>,
) -> BodyEffects {
    let slots = solution.system.expressions.iter();
    let effects = BodyEffects::default();
    let mut rewriter =
        Rewriter { specialiser, solution, original, caller, slots, calls: 0, effects };
    body.walk_statements_mut(&mut |statement| rewriter.statement(statement));
    rewriter.effects
}

/// A rewritten expression, as its parent sees it.
struct Operand {
    /// As it was before.
    ty: Type,
    shape: Shape,
    place: Option<Place>,
}

/// Where an lvalue is.
#[derive(Clone, Copy)]
struct Place {
    facts: Facts,
    is_volatile: bool,
}

struct Rewriter<'r, 'p> {
    specialiser: &'r mut Specialiser<'p>,
    solution: &'r Solution,
    original: &'r Function,
    caller: Option<Span>,
    /// Those of the expressions still to come.
    slots: slice::Iter<'r, Slot>,
    /// How many calls have been passed.
    calls: usize,
    effects: BodyEffects,
}

impl Rewriter<'_, '_> {
    fn statement(&mut self, statement: &mut Stmt) {
        let (system, original) = (&*self.solution.system, self.original);
        match &mut statement.kind {
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    if let Some(value) = initializer {
                        self.value_for(value, &original.locals[*id].ty, system.locals[*id]);
                    }
                }
            }
            StmtKind::Return(Some(value)) => {
                self.value_for(
                    value,
                    &original.result,
                    system.signature[original.parameters.len()],
                );
            }
            StmtKind::Asm(asm) => self.asm(asm),
            _ => statement.each_expression_mut(&mut |expr| {
                self.value(expr);
            }),
        }
    }

    fn asm(&mut self, asm: &mut Asm) {
        let output_count = asm.outputs.len();
        for (index, (_, expr)) in asm.outputs.iter_mut().chain(&mut asm.inputs).enumerate() {
            let operand = if index < output_count { self.visit(expr) } else { self.value(expr) };
            let facts = self.facts(&operand);
            self.follow(facts);
            if operand.place.is_some_and(|place| place.facts.is_tagged())
                || operand.ty.as_pointer().is_some() && facts.space() != Some(Space::Global)
            {
                let message = "this operand of inline PTX may point outside global memory";
                let help = "pass shared memory as an integer, from `__cvta_generic_to_shared`";
                self.report(Problem::new(Code::InlinePtx, expr.span, message).help(help));
            }
        }
    }

    fn value_for(&mut self, expr: &mut Expr, ty: &Type, slot: Slot) {
        let operand = self.value(expr);
        self.convert(expr, &operand, ty, self.solution.slots[slot]);
    }

    fn value(&mut self, expr: &mut Expr) -> Operand {
        let mut operand = self.visit(expr);
        self.load(expr, &mut operand);
        operand
    }

    fn visit(&mut self, expr: &mut Expr) -> Operand {
        let takes_place = super::takes_place(expr);
        let mut operands = Vec::new();
        expr.each_operand_mut(&mut |operand| {
            let is_place = takes_place && operands.is_empty();
            operands.push(if is_place { self.visit(operand) } else { self.value(operand) });
        });
        let shape = self.slots.next().map_or(Shape::EMPTY, |&slot| self.solution.slots[slot]);
        let mut this = Operand { ty: std::mem::take(&mut expr.ty), shape, place: None };
        expr.ty = self.specialiser.retype(&this.ty, shape);
        this.place = self.locate(expr, &operands);
        if this.place.is_none() {
            self.operate(expr, &this, &operands);
        }
        this
    }

    fn operate(&mut self, expr: &mut Expr, this: &Operand, operands: &[Operand]) {
        let is_tagged = this.ty.as_pointer().is_some() && self.facts(this).is_tagged();
        match &mut expr.kind {
            ExprKind::AddressOf(address) | ExprKind::Decay(address) if is_tagged => {
                *expr = address.take();
            }
            ExprKind::SizeOf(ty) => {
                // The type has copies now, and may have none that is printed.
                let source = self.specialiser.source;
                let structs = &source.structs;
                if self.specialiser.solver.shapes.skeleton(structs, ty) != Shape::EMPTY {
                    *expr = Expr::integer(source.size_and_alignment(ty).0.into(), Type::ULONG);
                }
            }
            ExprKind::Cast { .. } => self.cast(expr, this, &operands[0]),
            ExprKind::Binary(op, left, right) if is_tagged => {
                let bytes = tagged::scaled(right.take(), self.pointee_size(this));
                *expr = left.take().binary(*op, bytes);
            }
            ExprKind::Binary(..) if operands.iter().all(|side| side.ty.as_pointer().is_some()) => {
                self.compare(expr, &operands[0], &operands[1]);
            }
            ExprKind::Conditional(_, yes, no) => {
                self.convert(yes, &operands[1], &this.ty, this.shape);
                self.convert(no, &operands[2], &this.ty, this.shape);
            }
            ExprKind::Assign(..) | ExprKind::Step { .. } => self.write(expr, operands),
            ExprKind::Call(..) => self.call(expr, operands),
            ExprKind::Builtin(..) => self.builtin(expr, this, operands),
            ExprKind::Composite(parts) => {
                for (index, (part, operand)) in parts.iter_mut().zip(operands).enumerate() {
                    self.convert_part(part, operand, this, index);
                }
            }
            ExprKind::Union(index, part) => self.convert_part(part, &operands[0], this, *index),
            _ => {}
        }
    }

    fn cast(&mut self, expr: &mut Expr, this: &Operand, from: &Operand) {
        let ExprKind::Cast { operand, .. } = &mut expr.kind else { return };
        let (ty, facts) = (expr.ty.clone(), self.facts(from));
        match (from.ty.as_pointer(), this.ty.as_pointer()) {
            (_, Some(_)) if integers::is_null(operand) => expr.kind = ExprKind::Null,
            (Some(_), Some(_)) if facts.is_tagged() => *expr = operand.take(),
            (None, Some(_)) => *expr = self.specialiser.untag(operand.take().cast(Type::ULONG), ty),
            (Some(_), None) if this.shape != Shape::EMPTY => {
                *expr = self.specialiser.tag(operand.take(), facts).cast(ty);
            }
            _ if operand.ty == ty && from.ty != this.ty => *expr = operand.take(),
            _ => {}
        }
    }

    /// A comparison or difference of two pointers.
    fn compare(&mut self, expr: &mut Expr, a: &Operand, b: &Operand) {
        let ExprKind::Binary(op, left, right) = &mut expr.kind else { return };
        let facts = self.facts(a) | self.facts(b);
        if !facts.is_tagged() {
            let leader = if self.facts(a).spaces().next().is_some() { a } else { b };
            let shapes = &mut self.specialiser.solver.shapes;
            let shape = shapes.pointer(facts, shapes.target(leader.shape));
            self.convert(left, a, &leader.ty, shape);
            return self.convert(right, b, &leader.ty, shape);
        }
        **left = self.specialiser.tag(left.take(), self.facts(a));
        **right = self.specialiser.tag(right.take(), self.facts(b));
        if *op == BinaryOp::Subtract {
            let bytes = build::explicit_cast(left.take().binary(*op, right.take()), Type::LONG);
            let size = Expr::integer(self.pointee_size(a).into(), Type::LONG);
            *expr = bytes.binary(BinaryOp::Divide, size).cast(expr.ty.clone());
        }
    }

    fn convert_part(&mut self, part: &mut Expr, operand: &Operand, whole: &Operand, index: usize) {
        let is_array = matches!(whole.ty, Type::Array(..));
        let shapes = &self.specialiser.solver.shapes;
        let shape = if is_array { whole.shape } else { shapes.field(whole.shape, index) };
        self.convert(part, operand, &operand.ty, shape);
    }

    fn convert(&mut self, expr: &mut Expr, operand: &Operand, ty: &Type, to: Shape) {
        *expr = self.specialiser.convert(expr.take(), operand.shape, ty, to);
    }

    fn facts(&self, operand: &Operand) -> Facts {
        self.specialiser.solver.shapes.facts(operand.shape)
    }

    fn pointee_size(&self, pointer: &Operand) -> u64 {
        let pointee = pointer.ty.as_pointer().map(|pointer| &pointer.pointee);
        pointee.map_or(1, |ty| self.specialiser.source.size_and_alignment(ty).0.max(1))
    }

    fn follow(&mut self, pointer: Facts) {
        self.effects.follows_foreign_addresses |= pointer.intersects(Facts::FOREIGN);
    }

    fn report(&mut self, mut problem: Problem) {
        problem.span = self.caller.unwrap_or(problem.span);
        self.effects.problems.push(problem);
    }
}
