//! Assignment, compound assignment, `++` and `--`. In C++ the right side comes first, and the
//! result is the target itself.

use super::order::Operand;
use crate::ir::{self, BinaryOp, StmtKind, build};
use crate::lower::Lowerer;
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::{Scalar, Type};

/// The target and the right side, if there is one.
fn sides(expr: &Expr) -> (&Expr, Option<&Expr>) {
    match &expr.kind {
        ExprKind::Assign(target, value) | ExprKind::Compound { target, value, .. } => {
            (target, Some(value))
        }
        ExprKind::Step { target, .. } => (target, None),
        _ => (expr, None),
    }
}

impl<'p> Lowerer<'p> {
    /// Later passes write out `a <<= b`, `a /= 3.f` and `count *= 1.5f` as `a = f(a, b)`, which
    /// names the target twice and reads it early.
    fn is_written_out(&self, expr: &Expr) -> bool {
        let ExprKind::Compound { op, through, .. } = expr.kind else { return false };
        let is_float = |ty| self.program.arithmetic(ty).is_some_and(Scalar::is_float);
        matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
            || is_float(through)
                && (op == BinaryOp::Divide || !is_float(expr.ty) || self.floats.flushes_to_zero())
    }

    /// An assignment whose result is not used.
    pub(super) fn assign(&mut self, expr: &'p Expr) {
        let (target, _) = sides(expr);
        if self.is_bit_field(target) {
            self.assign_bits(expr, false);
        } else if self.is_copied_in_parts(target.ty) {
            self.assigned_place(expr);
        } else {
            let assignment = self.assigned_value(expr);
            self.emit(StmtKind::Expr(assignment));
        }
    }

    pub(super) fn assigned_value(&mut self, expr: &'p Expr) -> ir::Expr {
        let (target, _) = sides(expr);
        if self.is_bit_field(target) {
            return self.assign_bits(expr, true);
        }
        if self.is_copied_in_parts(target.ty) {
            return self.assigned_place(expr);
        }
        let value = self.right_side(expr);
        let place = self.operand(|this| this.place(target));
        let value = self.before_target(expr, value, &place);
        let is_pinned = self.is_written_out(expr) && ir::has_effects(&place.expr);
        let place = self.emit_operand(place, false);
        let place = if is_pinned { self.stabilise(place) } else { place };
        self.assignment(expr, place, value)
    }

    pub(super) fn assigned_place(&mut self, expr: &'p Expr) -> ir::Expr {
        let (target, _) = sides(expr);
        let value = self.right_side(expr);
        let place = self.operand(|this| this.place(target));
        let value = self.before_target(expr, value, &place);
        let place = self.repeatable(place);
        match value {
            Some(value) if self.is_copied_in_parts(target.ty) => {
                self.note_store(&place);
                self.store(place.clone(), value, target.ty);
            }
            value => {
                let assignment = self.assignment(expr, place.clone(), value);
                self.emit(StmtKind::Expr(assignment));
            }
        }
        place
    }

    fn right_side(&mut self, expr: &'p Expr) -> Option<Operand> {
        let value = sides(expr).1?;
        Some(match &value.kind {
            ExprKind::Load(array) if self.is_array(value.ty) => self.operand(|this| {
                let array = this.place(array);
                this.stabilise(array)
            }),
            _ => self.value_operand(value),
        })
    }

    /// Emits the right side, saved if evaluating or storing to the target could disturb it.
    fn before_target(
        &mut self,
        expr: &Expr,
        value: Option<Operand>,
        place: &Operand,
    ) -> Option<ir::Expr> {
        let value = value?;
        // In `a = b = c` it does not matter which store comes first.
        let is_chain = matches!(expr.kind, ExprKind::Assign(..))
            && matches!(value.expr.kind, ir::ExprKind::Assign(None, ..));
        let changes =
            if self.is_written_out(expr) { value.effects.writes } else { value.effects.stores };
        let changes_target = changes & self.objects_of(&place.expr) != 0 && !is_chain;
        let must_save = changes_target || value.effects.interferes_with(place.effects);
        let is_array = matches!(value.expr.ty, ir::Type::Array(..));
        Some(self.emit_operand(value, must_save && !is_array))
    }

    fn assignment(&mut self, expr: &'p Expr, place: ir::Expr, value: Option<ir::Expr>) -> ir::Expr {
        self.note_store(&place);
        let ty = place.ty.clone();
        let target = Box::new(place);
        let value = value.unwrap_or_else(|| build::int(1));
        let kind = match expr.kind {
            ExprKind::Step { is_increment, is_prefix, .. } => {
                ir::ExprKind::Step { target, is_increment, is_prefix }
            }
            ExprKind::Compound { op, through, .. } => ir::ExprKind::Assign(
                Some(op),
                target,
                Box::new(self.operand_of(op, value, through)),
            ),
            _ => ir::ExprKind::Assign(None, target, Box::new(value.cast(ty.clone()))),
        };
        ir::Expr::new(kind, ty, self.span(expr.at))
    }

    fn operand_of(&mut self, op: BinaryOp, value: ir::Expr, through: Type) -> ir::Expr {
        let is_count = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
            || self.program.types.pointee(through).is_some();
        if is_count { value } else { value.cast(self.ty(through)) }
    }

    fn assign_bits(&mut self, expr: &'p Expr, is_used: bool) -> ir::Expr {
        let (target, _) = sides(expr);
        let ty = self.ty(target.ty);
        let value = self.right_side(expr);
        let Some((object, pieces)) = self.bit_field_operand(target) else { return build::zero(ty) };
        let value = self.before_target(expr, value, &object).unwrap_or_else(|| build::int(1));
        let object = self.repeatable(object);
        let field = self.bit_field(&object, &pieces, ty.clone());
        let mut result = field.read();
        let new = match expr.kind {
            ExprKind::Compound { op, through, .. } => {
                let value = if ir::has_effects(&value) { self.save(value) } else { value };
                let value = self.operand_of(op, value, through);
                field.read().cast(self.ty(through)).binary(op, value)
            }
            ExprKind::Step { is_increment, is_prefix, .. } => {
                if is_used && !is_prefix {
                    result = self.save(result);
                }
                let op = if is_increment { BinaryOp::Add } else { BinaryOp::Subtract };
                field.read().cast(ir::Type::ULONG).binary(op, value.cast(ir::Type::ULONG))
            }
            _ => value,
        };
        self.write_bit_field(&field, new.cast(ty));
        result
    }

    /// Whether C's assignment is missing for the type, or could touch bytes that are not its own.
    fn is_copied_in_parts(&self, ty: Type) -> bool {
        self.is_array(ty)
            || self.program.types.class(ty).is_some_and(|class| {
                self.objects.is_overlaid(class) || self.program.classes[class].data_size == 0
            })
    }

    /// Stores a value to an lvalue that can be evaluated again and again.
    pub fn store(&mut self, place: ir::Expr, value: ir::Expr, ty: Type) {
        match self.program.types.class(ty) {
            Some(class) if self.program.classes[class].data_size == 0 => self.discard(value),
            Some(class) if self.objects.is_overlaid(class) => {
                let value = self.save(value);
                let value = self.in_variable(value);
                for index in 0..self.shape(class).members.len() {
                    self.copy(self.member(place.clone(), index), self.member(value.clone(), index));
                }
            }
            _ if self.is_array(ty) => {
                let value = self.in_variable(value);
                self.copy(place, value);
            }
            _ => self.copy(place, value),
        }
    }

    /// A composite has no address, so its arrays cannot be indexed.
    fn in_variable(&mut self, value: ir::Expr) -> ir::Expr {
        match value.kind {
            ir::ExprKind::Composite(_) => self.declare("temp", value.ty.clone(), Some(value)),
            _ => value,
        }
    }

    /// Assigns, element by element if it is an array.
    pub fn copy(&mut self, place: ir::Expr, source: ir::Expr) {
        let ir::Type::Array(_, length) = place.ty else {
            let value = source.cast(place.ty.clone());
            return self.emit_assignment(place, value);
        };
        self.for_each_index(0..length, false, &mut |this, index| {
            let element = this.element(source.clone(), index.clone());
            this.copy(this.element(place.clone(), index), element);
        });
    }
}
