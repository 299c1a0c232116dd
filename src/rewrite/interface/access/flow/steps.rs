//! Which numbers are sure to be above zero, or below it, and so move a counter.

use rustc_hash::FxHashSet;

use super::{Caller, Flow};
use crate::ir::{BinaryOp, Expr, ExprKind, Function, LocalId, StmtKind, UnaryOp, WorkItem};
use crate::marks::Template;
use crate::rewrite::interface::access::facts::Memory;
use crate::rewrite::interface::access::loops::Direction;

impl Flow<'_> {
    /// The way in which adding this moves a count. Its calls have been visited.
    pub(super) fn sign(&self, expr: &Expr) -> Option<Direction> {
        use BinaryOp::{Add, Divide, Multiply, ShiftLeft};
        if let Some(value) = self.module.literal_value(expr) {
            return (value != 0).then_some(if value > 0 { Direction::Up } else { Direction::Down });
        }
        let held = |memory| self.signs.get(&memory).copied().flatten();
        match &expr.kind {
            ExprKind::Float(value, _) => (*value > 0.0).then_some(Direction::Up),
            ExprKind::SizeOf(_) | ExprKind::WorkItem(WorkItem::BlockDim | WorkItem::GridDim, _) => {
                Some(Direction::Up)
            }
            ExprKind::Constant(id) => self.sign(&self.module.constants[*id].value),
            ExprKind::Local(id) if !self.changed[&self.frame.function?].contains(id) => {
                held(Memory::Local(self.frame.call, *id))
            }
            ExprKind::Call(..) => {
                held(Memory::Result(*self.calls.get(&Caller::One(self.site(expr.id())))?))
            }
            ExprKind::Builtin(id, arguments) => match self.module.builtins[*id].marks.opencl {
                Some(Template::Standard(it)) if it.is_bit_cast() => self.sign(arguments.first()?),
                _ => None,
            },
            ExprKind::Cast { operand, .. } => {
                let (from, to) = (operand.ty.as_scalar()?, expr.ty.as_scalar()?);
                self.sign(operand).filter(|_| to.is_float() || !from.is_float() && to.size() >= 4)
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                self.sign(operand).map(Direction::reversed)
            }
            ExprKind::Binary(Add | Multiply, left, right) => {
                self.sign(right).filter(|&it| it == Direction::Up && self.sign(left) == Some(it))
            }
            ExprKind::Binary(ShiftLeft, left, _) => self.sign(left),
            ExprKind::Binary(Divide, left, right) => {
                let (left, right) =
                    self.module.literal_value(left).zip(self.module.literal_value(right))?;
                (right > 0 && left >= right).then_some(Direction::Up)
            }
            _ => None,
        }
    }

    /// A variable starts with this value, or a call returns it.
    pub(super) fn note_sign(&mut self, memory: Memory, value: &Expr) {
        let sign = self.sign(value);
        let held = self.signs.entry(memory).or_insert(sign);
        self.contents.has_grown |= held.take_if(|held| Some(*held) != sign).is_some();
    }
}

/// The variables that may not keep their first value.
pub fn changed_variables(function: &Function) -> FxHashSet<LocalId> {
    let mut changed = FxHashSet::default();
    function.body.walk_expressions(&mut |expr| {
        let place = match &expr.kind {
            ExprKind::AddressOf(place) => Some(&**place),
            _ => expr.assigned_place(),
        };
        changed.extend(place.and_then(Expr::as_local).filter(|&id| !function.locals[id].is_const));
    });
    function.body.walk_statements(&mut |statement| {
        if let StmtKind::Asm(asm) = &statement.kind {
            changed.extend(asm.outputs.iter().filter_map(|output| output.1.as_local()));
        }
    });
    changed
}
