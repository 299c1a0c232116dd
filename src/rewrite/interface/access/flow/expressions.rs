//! The places and values of expressions.

use super::{Flow, LOADED, followed};
use crate::ir::{BinaryOp, Expr, ExprKind, Storage, Type, UnaryOp};
use crate::marks::Template;
use crate::rewrite::interface::access::Source;
use crate::rewrite::interface::access::facts::{Bytes, Fact, Memory, Value};
use crate::rewrite::interface::access::loops::{Part, ReadKind};
use crate::rewrite::interface::access::operations::Operation;

impl Flow<'_> {
    pub(super) fn place(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Local(id) => self.whole(Memory::Local(self.frame.call, *id), &expr.ty),
            ExprKind::Global(id) => match self.module.globals[*id].storage {
                Storage::Shared => self.whole(Memory::Shared(*id), &expr.ty),
                Storage::ExternShared => Value::of(Fact::anywhere_in(Memory::DynamicShared)),
                _ => Value::of(Fact::anywhere_in(Memory::Persistent(Source::Variable(*id)))),
            },
            ExprKind::Member(whole, index) => {
                let place =
                    self.place(whole).narrowed(self.size(&whole.ty), self.field(&whole.ty, *index));
                let id = whole.ty.as_struct().filter(|_| place.open_memory().next().is_some());
                let field =
                    id.map(|id| Fact::Field(id, self.module.structs[id].fields[*index].offset));
                field.into_iter().fold(place, Value::with)
            }
            ExprKind::Dereference(pointer) => followed(self.value(pointer)),
            ExprKind::Index(pointer, index) => {
                let place =
                    followed(self.value(pointer)).computed().and(self.value(index).influence());
                self.scanning(expr, place)
            }
            // A temporary is anywhere in the call's result.
            _ => {
                let place = Value::of(Fact::anywhere_in(Memory::Result(self.frame.call)));
                if !matches!(expr.kind, ExprKind::String(_)) {
                    let value = self.value(expr);
                    self.store(&place, &expr.ty, value);
                }
                place
            }
        }
    }

    fn field(&self, ty: &Type, index: usize) -> Bytes {
        let Type::Struct(id) = ty else { return Bytes::ANY };
        let field = &self.module.structs[*id].fields[index];
        Bytes::at(field.offset, self.size(&field.variable.ty))
    }

    fn read_lvalue(&self, expr: &Expr, place: &Value) -> Value {
        let kind = if self.module.is_volatile(expr) { ReadKind::Fresh } else { ReadKind::Plain };
        self.read(place, &expr.ty, Some(kind))
    }

    /// Notes whether this element or pointer is a new one in each iteration of the innermost loop.
    fn scanning(&self, expr: &Expr, address: Value) -> Value {
        match &self.frame.strides {
            Some((id, strides)) if strides.moves_on(expr) => {
                let scans = address.open_memory().map(|memory| Fact::Scans(*id, memory));
                scans.fold(address.clone(), Value::with)
            }
            _ => address,
        }
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        let value = self.computed_value(expr);
        let is_address =
            expr.ty.as_pointer().is_some() && !matches!(expr.kind, ExprKind::Index(..));
        if is_address { self.scanning(expr, value) } else { value }
    }

    fn computed_value(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        self.expressions += 1;
        match &expr.kind {
            _ if expr.is_lvalue() => {
                let place = self.place(expr);
                self.read_lvalue(expr, &place)
            }
            Member(whole, index) => {
                let (field, mut value) = (self.field(&whole.ty, *index), Value::default());
                for &(bytes, fact) in self.value(whole).parts() {
                    let part = field.select(self.size(&expr.ty), bytes);
                    part.into_iter().for_each(|part| value.add(part, fact));
                }
                value
            }
            AddressOf(place) => self.place(place),
            Decay(array) => self.place(array).map(|fact| match fact {
                Fact::Address { memory, bytes, .. } => {
                    Some(Fact::Address { memory, bytes, is_array: true })
                }
                _ => Some(fact),
            }),
            Cast { operand, .. } if expr.ty.as_pointer().is_some() => match operand.ty {
                Type::Scalar(_) => self.value(operand).with(Fact::anywhere_in(LOADED)),
                _ => self.value(operand),
            },
            Unary(_, operand) => self.value(operand).reversed().altered(),
            Cast { operand, .. } | Union(_, operand) => self.value(operand).map(Some),
            Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.value(left).and(self.conditionally(|flow| flow.value(right))).influence()
            }
            Binary(operator, left, right) => {
                let (left, right) =
                    trends(*operator, self.value(left).computed(), self.value(right));
                match expr.ty {
                    Type::BOOL => left.and(right).influence(),
                    Type::Pointer(_) => left.and(right.influence()),
                    _ => left.and(right.computed()).altered(),
                }
            }
            Conditional(condition, then, otherwise) => {
                let condition = self.value(condition).influence().without_trend().altered();
                [then, otherwise]
                    .iter()
                    .fold(condition, |all, arm| all.and(self.conditionally(|flow| flow.value(arm))))
            }
            Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
            Assign(None, target, source) if !is_update(target, source) => {
                let (place, value) = (self.place(target), self.assigned(source));
                self.loops.claims.note_write(&place, None, self.module.is_volatile(target));
                self.write(&place, &target.ty, value.clone(), self.module.is_volatile(target));
                value
            }
            Assign(operator, target, value) => {
                let value = self.value(value);
                let is_step = operator.is_some() && target.ty.as_pointer().is_some();
                self.update(
                    expr,
                    target,
                    if is_step { value.influence() } else { value },
                    operator.is_some(),
                )
            }
            Step { target, .. } => self.update(expr, target, Value::default(), true),
            Call(callee, arguments) => self.call(expr, *callee, arguments),
            Builtin(id, arguments) => {
                let operation = Operation::of_builtin(&self.module.builtins[*id], arguments);
                let operands: Vec<_> = arguments.iter().map(|it| (it, self.passed(it))).collect();
                let result = self.operate(&operation, &operands);
                let copies = arguments.iter().any(|it| it.ty.as_pointer().is_some())
                    || matches!(self.module.builtins[*id].marks.opencl, Some(Template::Standard(it)) if it.is_bit_cast());
                if copies { result } else { result.altered() }
            }
            Composite(parts) => {
                let (size, mut whole) = (self.size(&expr.ty), Value::default());
                for (index, part) in parts.iter().enumerate() {
                    let field = self.field(&expr.ty, index);
                    for &(bytes, fact) in self.value(part).parts() {
                        whole.add(field.part(self.size(&part.ty).min(size), bytes), fact);
                    }
                }
                whole
            }
            _ => Value::default(),
        }
    }

    pub(super) fn assigned(&mut self, expr: &Expr) -> Value {
        let reset = self.innermost_loop().filter(|_| is_constant(expr));
        reset.map(Fact::Reset).into_iter().fold(self.outcome(expr), Value::with)
    }

    /// A constant that is stored or returned under a condition tells of that, as a flag does.
    pub(super) fn outcome(&mut self, expr: &Expr) -> Value {
        let Some(constant) = self.module.literal_value(expr) else { return self.value(expr) };
        let guards = self.guards.iter().copied().filter(|read| read.has_trend());
        let flag = guards.map(Fact::Read).fold(Value::default(), Value::with);
        if constant > 0 { flag } else { flag.reversed() }
    }

    pub(super) fn passed(&mut self, argument: &Expr) -> Value {
        if is_zero(argument) {
            return Value::of(Fact::Zero);
        }
        let value = self.value(argument);
        match self.named_part(argument) {
            _ if is_negation(argument) => {
                let is_twice = value.has(Fact::Negated);
                let value = value.computed();
                if is_twice { value } else { value.with(Fact::Negated) }
            }
            0 => value,
            part => value.with(Fact::Part(part)),
        }
    }

    /// The constant number of bytes that an address is written to be from some other.
    fn named_part(&self, expr: &Expr) -> Part {
        let (base, offset) = match &expr.kind {
            ExprKind::AddressOf(place) => (None, self.offset_of(place)),
            ExprKind::Cast { operand, .. } => (Some(operand), 0),
            ExprKind::Binary(BinaryOp::Add, pointer, index) => {
                (Some(pointer), self.step(pointer, index))
            }
            _ => (None, 0),
        };
        offset.wrapping_add(base.map_or(0, |base| self.named_part(base)))
    }

    fn offset_of(&self, place: &Expr) -> Part {
        match &place.kind {
            ExprKind::Member(whole, index) => {
                let own = whole
                    .ty
                    .as_struct()
                    .map_or(0, |id| self.module.structs[id].fields[*index].offset);
                own.wrapping_add(self.offset_of(whole))
            }
            ExprKind::Index(pointer, index) => self.step(pointer, index),
            _ => 0,
        }
    }

    fn step(&self, pointer: &Expr, index: &Expr) -> Part {
        let known = pointer.ty.as_pointer().zip(self.module.literal_value(index));
        known.map_or(0, |(pointer, count)| self.size(&pointer.pointee).wrapping_mul(count as u64))
    }

    fn update(
        &mut self,
        update: &Expr,
        target: &Expr,
        operand: Value,
        is_arithmetic: bool,
    ) -> Value {
        let place = self.place(target);
        let value = self.read_lvalue(target, &place).and(operand).computed();
        let value = if is_arithmetic { value.altered() } else { value };
        let value = self.innermost_loop().map(Fact::Advances).into_iter().fold(value, Value::with);
        let turns = self.loop_statement().and_then(|statement| self.turns.get(&statement));
        let always =
            turns.filter(|turns| turns.advances.contains(&update.id())).and(self.innermost_loop());
        let value = always.map(Fact::Probes).into_iter().fold(value, Value::with);
        self.loops.claims.note_write(&place, None, self.module.is_volatile(target));
        self.write(&place, &target.ty, value.clone(), self.module.is_volatile(target));
        value
    }
}

/// The operands, each with the trends that it gives the result.
fn trends(operator: BinaryOp, left: Value, right: Value) -> (Value, Value) {
    use BinaryOp::*;
    match operator {
        Add | Multiply | ShiftLeft => (left, right),
        Greater | GreaterEqual | Subtract | Divide | ShiftRight => (left, right.reversed()),
        Less | LessEqual => (left.reversed(), right),
        _ => (left.without_trend(), right.without_trend()),
    }
}

/// Whether a variable's new value is made from its old one.
fn is_update(target: &Expr, value: &Expr) -> bool {
    let ExprKind::Local(id) = target.kind else { return false };
    value.contains(|part| part.as_local() == Some(id))
}

fn is_constant(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } | ExprKind::Unary(_, operand) => is_constant(operand),
        kind => matches!(kind, ExprKind::Integer(..) | ExprKind::Constant(_) | ExprKind::Null),
    }
}

fn is_zero(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } => is_zero(operand),
        ExprKind::Float(value, _) => *value == 0.0,
        kind => matches!(kind, ExprKind::Integer(0, _)),
    }
}

fn is_negation(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } => is_negation(operand),
        ExprKind::Binary(BinaryOp::Subtract, left, _) => is_zero(left),
        kind => matches!(kind, ExprKind::Unary(UnaryOp::Negate, _) | ExprKind::Integer(..0, _)),
    }
}
