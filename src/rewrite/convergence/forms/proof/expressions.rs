//! The values of expressions, and the loads and stores in them.

use std::rc::Rc;

use super::bits::{Bits, Extent};
use super::values::{Lanes, Object, Operation, Value};
use super::{Prover, Rows};
use crate::ir::{BinaryOp, Expr, ExprKind, LocalId, Scalar, Type, UnaryOp, WorkItem};

impl<'m> Prover<'_, 'm> {
    pub(super) fn value(&mut self, expr: &'m Expr) -> Value {
        use ExprKind::*;
        self.spend(1);
        match &expr.kind {
            _ if expr.is_lvalue() => {
                let address = self.address(expr);
                self.load(&address, expr)
            }
            Integer(value, _) => self.numbers.constant(*value),
            Null => self.numbers.constant(0),
            SizeOf(ty) => self.numbers.constant(self.module.size_and_alignment(ty).0.into()),
            Constant(id) => self.value(&self.module.constants[*id].value),
            WorkItem(item, axis) => {
                let number = self.numbers.of(Operation::WorkItem(*item, *axis), &[]);
                Value::new(self.rows.bits(*item, *axis), number)
            }
            Member(whole, index) => {
                let value = self.value(whole);
                match self.is_union(&whole.ty) {
                    true => self.made_of(&[value]),
                    false => value.field(*index, &mut self.numbers),
                }
            }
            AddressOf(place) => self.address(place),
            Decay(array) => Value { is_exact: false, ..self.address(array) },
            Cast { operand, .. } => {
                let value = self.value(operand);
                self.convert(value, &operand.ty, &expr.ty)
            }
            Unary(op, operand) => {
                let value = self.value(operand);
                self.unary(*op, value, &expr.ty)
            }
            Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (first, mut second) = (self.value(left), None);
                self.branch(&first, left.span, *op == BinaryOp::And, |this, holds| {
                    if holds == (*op == BinaryOp::And) {
                        second = Some(this.value(right));
                    }
                });
                second
                    .map_or(first.clone(), |second| self.binary(*op, &first, &second, &Type::BOOL))
            }
            Binary(op, left, right) => {
                let (first, second) = (self.value(left), self.value(right));
                let value = self.binary(*op, &first, &second, &left.ty);
                if is_rank(expr) { Value::new(Bits::rank(), value.number) } else { value }
            }
            Conditional(condition, then, otherwise) => {
                let test = self.value(condition);
                self.branch(&test, condition.span, true, |this, holds| {
                    let value = this.value(if holds { then } else { otherwise });
                    this.set_result(value);
                });
                self.take_result()
            }
            Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
            Assign(op, target, source) => {
                let (mut value, address) = (self.value(source), self.address(target));
                if let Some(op) = op {
                    value = self.updated(&address, target, *op, &value, &source.ty).1;
                }
                self.store(&address, value.clone());
                value
            }
            Step { target, is_increment, is_prefix } => {
                let op = if *is_increment { BinaryOp::Add } else { BinaryOp::Subtract };
                let (one, address) = (self.numbers.constant(1), self.address(target));
                let (old, new) = self.updated(&address, target, op, &one, &target.ty);
                self.store(&address, new.clone());
                if *is_prefix { new } else { old }
            }
            Call(callee, arguments) => {
                let arguments = self.values(arguments);
                self.call(*callee, arguments, expr.span)
            }
            Builtin(id, arguments) => {
                let values = self.values(arguments);
                self.builtin(&self.module.builtins[*id].marks, arguments, &values)
            }
            Composite(parts) => {
                let mut values = self.values(parts);
                let Some(id) = expr.ty.as_struct().filter(|_| !self.is_union(&expr.ty)) else {
                    return self.made_of(&values);
                };
                values.resize(self.module.structs[id].fields.len(), self.numbers.constant(0));
                Value { fields: Some(values.into()), ..self.made_of(&[]) }
            }
            Union(_, part) => {
                let value = self.value(part);
                self.made_of(&[value])
            }
            _ => self.made_of(&[]),
        }
    }

    fn values(&mut self, list: &'m [Expr]) -> Vec<Value> {
        list.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn made_of(&mut self, parts: &[Value]) -> Value {
        Value::made_of(parts, self.numbers.fresh())
    }

    /// The result of something that may do anything with these operands.
    pub(super) fn opaque(&mut self, operands: &[Value], extent: Extent) -> Value {
        let all = self.made_of(operands);
        self.escaped.extend(all.objects.iter().map(|object| object.variable));
        self.numbers.unknown(extent)
    }

    fn is_union(&self, ty: &Type) -> bool {
        ty.as_struct().is_some_and(|id| self.module.structs[id].is_union)
    }

    pub(super) fn convert(&mut self, value: Value, from: &Type, to: &Type) -> Value {
        if from == to {
            return value;
        }
        let (Some(source), Some(target)) = (integer(from), integer(to)) else {
            let pointees = from.as_pointer().zip(to.as_pointer());
            if pointees.is_some_and(|(from, to)| from.pointee == to.pointee) {
                return value;
            }
            // A pointer of another type may reach all of a variable.
            let mut value = self.made_of(&[value]);
            value.objects.iter_mut().for_each(|object| object.path.clear());
            let bits = if *to == Type::BOOL { value.bits.is_not_zero() } else { value.bits };
            return Value { bits, ..value };
        };
        let (bits, is_same) = match target {
            Scalar::Bool => (value.bits.is_not_zero(), value.bits.is_boolean()),
            _ => (value.bits.converted(target), target.size() >= source.size()),
        };
        let number = match is_same && (value.bits.is_boolean() || target == source) {
            true => value.number,
            false => self.numbers.of(Operation::Cast(target), &[value.number]),
        };
        let lanes = if target.size() >= 4 { value.lanes } else { Lanes::ANY };
        Value { bits, number, lanes, base: None, ..value }
    }

    fn unary(&mut self, op: UnaryOp, value: Value, ty: &Type) -> Value {
        let (op, left) = match op {
            UnaryOp::Not => return Value::new(value.bits.negation(), value.number.negation()),
            UnaryOp::Negate => (BinaryOp::Subtract, self.numbers.constant(0)),
            UnaryOp::Complement => (BinaryOp::BitXor, self.numbers.constant(-1)),
        };
        self.binary(op, &left, &value, ty)
    }

    /// `ty` is the left operand's.
    pub(super) fn binary(&mut self, op: BinaryOp, left: &Value, right: &Value, ty: &Type) -> Value {
        use BinaryOp::*;
        let (a, b, is_float) =
            (left.number, right.number, ty.as_scalar().is_some_and(Scalar::is_float));
        let mut number = |op, a, b| self.numbers.of(Operation::Binary(op, ty.as_scalar()), &[a, b]);
        let number = match op {
            NotEqual => number(Equal, a, b).negation(),
            Greater => number(Less, b, a),
            GreaterEqual if !is_float => number(Less, a, b).negation(),
            LessEqual if !is_float => number(Less, b, a).negation(),
            _ => number(op, a, b),
        };
        let mut value = Value::made_of([left, right], number);
        let is_test = matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        let is_signed = integer(ty).is_some_and(|it| it.is_signed() && it.size() >= 4);
        value.bits = match integer(ty) {
            Some(scalar) => left.bits.binary(op, right.bits, scalar),
            None if is_test => Bits::boolean(None, value.bits.extent()),
            None => value.bits,
        };
        match op {
            Equal | NotEqual if left.lanes.is_some && right.bits.as_constant() == Some(0) => {
                value = self.numbers.constant((op == NotEqual).into())
            }
            // Only overflow could make the base count, and a signed type has none.
            _ if is_test && is_signed && left.base() == right.base() => {
                value = Value::new(value.bits.uniform(), number)
            }
            _ if is_test => value.objects.clear(),
            Add | Subtract if is_signed && right.bits.extent() == Extent::BLOCK => {
                value.base = Some(left.base())
            }
            Add if is_signed && left.bits.extent() == Extent::BLOCK => {
                value.base = Some(right.base())
            }
            BitAnd => value.lanes = left.lanes.intersection(right.lanes),
            ShiftLeft if right.bits.alignment() >= left.span_of_lanes() => {
                // Lanes that begin at the first move to another run, unless the count is out of
                // range.
                let is_some = left.bits.as_constant().is_some_and(|it| it % 2 == 1)
                    && right.bits.is_below(32);
                value.lanes = Lanes { span: left.span_of_lanes(), is_some, ..Lanes::ANY };
            }
            // A step from one field leads to others.
            _ if left.is_exact => value.objects.iter_mut().for_each(|object| object.path.clear()),
            _ => {}
        }
        value
    }

    /// The old and the new value in a compound assignment.
    fn updated(
        &mut self,
        address: &Value,
        target: &Expr,
        op: BinaryOp,
        operand: &Value,
        ty: &Type,
    ) -> (Value, Value) {
        let is_own = target.ty.as_pointer().is_some()
            || matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let ty = if is_own { &target.ty } else { ty };
        let old = self.load(address, target);
        let widened = self.convert(old.clone(), &target.ty, ty);
        let result = self.binary(op, &widened, operand, ty);
        (old, self.convert(result, ty, &target.ty))
    }

    fn address(&mut self, place: &'m Expr) -> Value {
        match &place.kind {
            ExprKind::Local(id) => {
                let objects = vec![Object { variable: (self.function, *id), path: Vec::new() }];
                Value { objects, is_exact: true, ..self.made_of(&[]) }
            }
            ExprKind::Member(whole, index) => {
                let mut address = self.address(whole);
                address.number = self.numbers.of(Operation::Field(*index), &[address.number]);
                address.is_exact &= !self.is_union(&whole.ty);
                if address.is_exact {
                    address.objects[0].path.push(*index);
                }
                address
            }
            ExprKind::Dereference(pointer) => self.value(pointer),
            ExprKind::Index(pointer, index) => {
                let (base, index) = (self.value(pointer), self.value(index));
                self.binary(BinaryOp::Add, &base, &index, &pointer.ty)
            }
            ExprKind::Global(_) | ExprKind::String(_) => self.made_of(&[]),
            // An array in a value that has no place.
            _ => {
                let value = self.value(place);
                self.opaque(&[value], Extent::LANE)
            }
        }
    }

    /// A plain load of one address gives all threads one value: else it would race.
    fn load(&mut self, address: &Value, place: &Expr) -> Value {
        if address.objects.is_empty() && self.module.is_volatile(place) {
            return self.numbers.unknown(Extent::LANE);
        }
        let value = self.contents(address);
        match integer(&place.ty) {
            Some(Scalar::Bool) if !value.bits.is_boolean() => {
                Value { bits: value.bits.is_not_zero(), ..value }
            }
            Some(scalar) if !address.is_exact => {
                Value { bits: value.bits.converted(scalar), ..value }
            }
            _ => value,
        }
    }

    pub(super) fn contents(&mut self, address: &Value) -> Value {
        let mut parts: Vec<_> = address.objects.iter().map(|object| self.read(object)).collect();
        if address.is_exact {
            return parts.remove(0);
        }
        let value = self.made_of(&parts);
        Value { bits: value.bits.varied(address.bits.extent()), ..value }
    }

    fn read(&mut self, object: &Object) -> Value {
        let state = self.running.as_ref().filter(|_| !self.escaped.contains(&object.variable));
        match state.and_then(|state| state.variables.get(&object.variable)) {
            Some(whole) => (object.path.iter())
                .fold(Value::clone(whole), |whole, &index| whole.field(index, &mut self.numbers)),
            None => self.numbers.unknown(Extent::LANE),
        }
    }

    pub(super) fn declare(&mut self, id: LocalId, value: Value) {
        self.write(&Object { variable: (self.function, id), path: Vec::new() }, value);
    }

    pub(super) fn store(&mut self, address: &Value, value: Value) {
        if address.is_exact {
            return self.write(&address.objects[0], value);
        }
        if address.objects.is_empty() {
            self.opaque(&[value], Extent::LANE);
            return self.note_write();
        }
        for object in &address.objects {
            let old = self.read(object);
            let mut both = Value::made_of([&old, &value], self.numbers.fresh());
            both.bits = both.bits.varied(address.bits.extent());
            self.write(object, both);
        }
    }

    fn write(&mut self, object: &Object, value: Value) {
        if self.escaped.contains(&object.variable) {
            self.opaque(&[value], Extent::LANE);
            return;
        }
        let (function, local) = object.variable;
        let whole = match object.path[..] {
            [] => value,
            _ => {
                let old = self.read(&Object { variable: object.variable, path: Vec::new() });
                self.with_field(
                    &old,
                    &self.module.functions[function].locals[local].ty,
                    &object.path,
                    value,
                )
            }
        };
        if let Some(state) = &mut self.running {
            state.variables.insert(object.variable, Rc::new(whole));
        }
    }

    fn with_field(&mut self, whole: &Value, ty: &Type, path: &[usize], value: Value) -> Value {
        let (Some(id), [index, path @ ..]) = (ty.as_struct(), path) else { return value };
        let types = &self.module.structs[id].fields;
        let mut fields: Vec<_> =
            (0..types.len()).map(|it| whole.field(it, &mut self.numbers)).collect();
        fields[*index] = self.with_field(&fields[*index], &types[*index].variable.ty, path, value);
        self.spend(fields.len());
        Value { fields: Some(fields.into()), ..self.made_of(&[]) }
    }
}

impl Rows {
    fn bits(self, item: WorkItem, axis: u8) -> Bits {
        match (item, axis, self) {
            (WorkItem::BlockIdx | WorkItem::GridDim, ..) => Bits::index(Extent::BLOCK, 31),
            (WorkItem::ThreadIdx, _, Self::Any) => Bits::index(Extent::LANE, 10),
            (WorkItem::ThreadIdx, 0, _) => Bits::rank(),
            (WorkItem::ThreadIdx, _, Self::One) => Bits::constant(0),
            (WorkItem::ThreadIdx, _, Self::WholeWarps) => Bits::index(Extent::WARP, 10),
            (WorkItem::BlockDim, 0, Self::WholeWarps) => Bits::index(Extent::BLOCK, 6).binary(
                BinaryOp::Multiply,
                Bits::constant(32),
                Scalar::UInt,
            ),
            (WorkItem::BlockDim, 1.., Self::One) => Bits::constant(1),
            (WorkItem::BlockDim, ..) => Bits::index(Extent::BLOCK, 11),
        }
    }
}

fn integer(ty: &Type) -> Option<Scalar> {
    ty.as_scalar().filter(|scalar| !scalar.is_float())
}

/// Whether it is `(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x`, from which
/// warps are cut whatever the block's shape.
fn is_rank(expr: &Expr) -> bool {
    let is = |expr: &Expr, wanted| matches!(expr.kind, ExprKind::WorkItem(item, axis) if (item, axis) == wanted);
    let mut outer = expr;
    for axis in 0..2 {
        let ExprKind::Binary(BinaryOp::Add, product, index) = &outer.kind else { return false };
        let ExprKind::Binary(BinaryOp::Multiply, rest, size) = &product.kind else { return false };
        if !is(index, (WorkItem::ThreadIdx, axis)) || !is(size, (WorkItem::BlockDim, axis)) {
            return false;
        }
        outer = rest;
    }
    is(outer, (WorkItem::ThreadIdx, 2))
}
