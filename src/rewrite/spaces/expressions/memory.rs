//! Lvalues, and reading and writing them.

use std::rc::Rc;

use super::{Operand, Place, Rewriter};
use crate::diagnostics::{Code, Problem};
use crate::ir::{BinaryOp, Expr, ExprKind, GlobalId, Pointer, Space, Storage, Type, build};
use crate::rewrite::spaces::shape::Facts;
use crate::rewrite::spaces::tagged::{self, Argument};
use crate::source::Span;

impl Rewriter<'_, '_> {
    /// Where an lvalue is. If that takes a tag, the expression becomes the address.
    pub(super) fn locate(&mut self, expr: &mut Expr, operands: &[Operand]) -> Option<Place> {
        let input = self.specialiser.solver.input;
        let own = |facts| Place { facts, is_volatile: false };
        let place = match expr.kind {
            ExprKind::Local(id) => own(Facts::of_own(self.original.locals[id].space)),
            ExprKind::String(_) => own(Facts::CONSTANT),
            ExprKind::Global(id) => own(input.facts_of_global(id)),
            ExprKind::Dereference(_) | ExprKind::Index(..) => Place {
                facts: self.facts(&operands[0]),
                is_volatile: operands[0].ty.as_pointer()?.is_volatile,
            },
            ExprKind::Member(_, index) => {
                let (whole, ty) = (operands[0].place?, &operands[0].ty);
                let field = &input.module.structs[ty.as_struct()?].fields[index].variable;
                let is_volatile = whole.is_volatile || field.is_volatile;
                Place { facts: whole.facts | input.overlap(ty), is_volatile }
            }
            _ => return None,
        };
        if place.facts.is_tagged() {
            *expr = match &mut expr.kind {
                ExprKind::Index(pointer, index) => {
                    let bytes = tagged::scaled(index.take(), self.pointee_size(&operands[0]));
                    tagged::advanced(pointer.take(), bytes)
                }
                ExprKind::Member(whole, index) => {
                    let fields = &input.module.structs[operands[0].ty.as_struct()?].fields;
                    let offset = Expr::integer(fields[*index].offset.into(), Type::ULONG);
                    tagged::advanced(whole.take(), offset)
                }
                ExprKind::Dereference(pointer) => pointer.take(),
                _ => return None,
            };
        }
        Some(place)
    }

    pub(super) fn load(&mut self, expr: &mut Expr, operand: &mut Operand) {
        let Some(place) = operand.place.take() else { return };
        self.follow(place.facts);
        if place.facts.is_tagged() {
            let ty = self.specialiser.retype(&operand.ty, operand.shape);
            let name = format!("load_{}", self.type_word(&operand.ty));
            let address = self.address(expr.take(), operand, place, false);
            *expr = self.specialiser.dispatch(name, vec![address], ty, &mut |_, mut plain| {
                build::dereference(plain.remove(0).0)
            });
        }
    }

    /// An assignment, `++` or `--`.
    pub(super) fn write(&mut self, expr: &mut Expr, operands: &[Operand]) {
        let target = &operands[0];
        let Some(place) = target.place else { return };
        self.follow(place.facts);
        self.check_write(expr, place, operands);
        if let ExprKind::Assign(None, _, value) = &mut expr.kind {
            self.convert(value, &operands[1], &target.ty, target.shape);
        }
        let overshoot = self.count_in_bytes(expr, target);
        if place.facts.is_tagged() {
            self.write_through_tag(expr, target, place);
        }
        if let Some((op, bytes)) = overshoot {
            *expr = expr.take().binary(op, bytes);
        }
    }

    pub(super) fn report_constant_written(&mut self, span: Span) {
        let message = "device code writes to constant memory";
        let help = "declare the variable `__device__` if kernels change it";
        self.report(Problem::new(Code::ConstantWritten, span, message).help(help));
    }

    fn check_write(&mut self, expr: &Expr, place: Place, operands: &[Operand]) {
        let (ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. }) = &expr.kind else {
            return;
        };
        let globals = &self.specialiser.source.globals;
        let is_constant =
            |id: GlobalId| matches!(globals[id].storage, Storage::Constant | Storage::Frozen);
        if place.facts.space() == Some(Space::Constant)
            || target.underlying_global().is_some_and(is_constant)
        {
            self.report_constant_written(expr.span);
        }
        let shapes = &self.specialiser.solver.shapes;
        let stored = operands.get(1).map(|value| shapes.own_facts(value.shape)).unwrap_or_default();
        if place.facts.intersects(Facts::GLOBAL) && stored.intersects(Facts::CONSTANT) {
            self.effects.stored_constant = Some(self.caller.unwrap_or(expr.span));
        }
    }

    /// Makes `+=` or `++` on a tagged pointer count bytes. A postfix step becomes `+=`, whose value
    /// must then be taken back by the operation that this returns.
    fn count_in_bytes(&mut self, expr: &mut Expr, target: &Operand) -> Option<(BinaryOp, Expr)> {
        if target.ty.as_pointer().is_none() || !self.facts(target).is_tagged() {
            return None;
        }
        let size = self.pointee_size(target);
        match &mut expr.kind {
            ExprKind::Assign(Some(_), _, count) => {
                **count = tagged::scaled(count.take(), size);
                None
            }
            ExprKind::Step { target, is_increment, is_prefix } => {
                let (add, subtract) = (BinaryOp::Add, BinaryOp::Subtract);
                let (step, back) = if *is_increment { (add, subtract) } else { (subtract, add) };
                let bytes = Expr::integer(size.into(), Type::ULONG);
                let overshoot = (!*is_prefix).then(|| (back, bytes.clone()));
                expr.kind = ExprKind::Assign(Some(step), target.take().into(), bytes.into());
                overshoot
            }
            _ => None,
        }
    }

    fn write_through_tag(&mut self, expr: &mut Expr, target: &Operand, place: Place) {
        let verb = match expr.kind {
            ExprKind::Assign(Some(op), ..) => format!("{op:?}_assign").to_lowercase(),
            ExprKind::Step { is_increment, is_prefix, .. } => {
                let when = if is_prefix { "pre" } else { "post" };
                format!("{when}_{}", if is_increment { "increment" } else { "decrement" })
            }
            _ => "store".to_owned(),
        };
        let mut arguments = Vec::new();
        expr.each_operand_mut(&mut |operand| {
            arguments.push(if arguments.is_empty() {
                self.address(operand.take(), target, place, true)
            } else {
                Argument { name: "value".into(), value: operand.take(), tagged: None }
            });
        });
        let (name, ty) = (format!("{verb}_{}", self.type_word(&target.ty)), expr.ty.clone());
        *expr = self.specialiser.dispatch(name, arguments, ty, &mut |_, plain| {
            let mut values = plain.into_iter().map(|(value, _)| value);
            let mut operands = values.next().map(build::dereference).into_iter().chain(values);
            let mut write = expr.clone();
            write
                .each_operand_mut(&mut |operand| *operand = operands.next().expect("it had these"));
            write
        });
    }

    /// The address of an lvalue behind a tag, as the argument of an accessor.
    fn address(&mut self, value: Expr, of: &Operand, place: Place, is_written: bool) -> Argument {
        let is_volatile = place.is_volatile;
        let pointer = Pointer { pointee: of.ty.clone(), is_volatile, ..Pointer::default() };
        let shape = self.specialiser.solver.shapes.pointer(place.facts, of.shape);
        let spaces = place.facts.spaces().filter(|&space| !is_written || space != Space::Constant);
        let tagged = Some((Type::Pointer(Rc::new(pointer)), shape, spaces.collect()));
        Argument { name: "address".into(), value, tagged }
    }

    fn type_word(&self, ty: &Type) -> &str {
        match ty.without_arrays() {
            Type::Scalar(scalar) => scalar.name(),
            Type::Struct(id) => &self.specialiser.source.structs[*id].name,
            _ => "pointer",
        }
    }
}
