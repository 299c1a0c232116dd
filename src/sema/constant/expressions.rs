//! Prvalues, assignments and initialisation.

use super::memory::{self, Place, Root, Value};
use super::number::Number;
use super::{Evaluated, Evaluator};
use crate::sema::checked::tree::{BinaryOp, Category, Expr, ExprKind};
use crate::sema::checked::types::{Scalar, Type};

impl Evaluator<'_> {
    /// What initialises something: a reference for a glvalue, and otherwise a value.
    pub(super) fn bound(&mut self, expr: &Expr) -> Evaluated<Value> {
        match expr.category {
            Category::Prvalue => self.value(expr),
            _ => self.place(expr).map(Value::pointer),
        }
    }

    pub(super) fn effect(&mut self, expr: &Expr) -> Evaluated<()> {
        self.bound(expr).map(drop)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Evaluated<Value> {
        self.step(expr.at, |this| this.compute(expr))
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Evaluated<Number> {
        let value = self.value(expr)?;
        self.as_number(&value, expr.ty)
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Evaluated<i128> {
        match self.number(expr)? {
            Number::Integer(value) => Ok(value),
            Number::Float(_) => self.fail("it is not an integer"),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Evaluated<bool> {
        self.number(expr).map(Number::is_true)
    }

    pub(super) fn scalar(&mut self, ty: Type) -> Evaluated<Scalar> {
        let scalar = self.program().arithmetic(ty);
        self.checked(scalar.ok_or("it converts between a pointer and a number"))
    }

    fn as_number(&mut self, value: &Value, ty: Type) -> Evaluated<Number> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Zero => self.scalar(ty).map(Number::zero),
            _ => self.fail("it uses a value that was never set"),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Evaluated<Value> {
        use ExprKind::*;
        let number = match &expr.kind {
            _ if expr.category != Category::Prvalue => return self.load(expr, expr.ty),
            Integer(value) => Number::Integer(*value),
            Float(value) => Number::Float(*value),
            Null | Zero => return Ok(Value::Zero),
            Indeterminate => return Ok(Value::Indeterminate),
            Enumerator(id, index) => {
                Number::Integer(self.program().enums[*id].enumerators[*index].value)
            }
            SizeOf(ty) => Number::Integer(self.program().size_and_alignment(*ty).0.into()),
            This => match &self.frame.object {
                Some(object) => return Ok(Value::pointer(object.clone())),
                None => return self.fail("it uses `this`"),
            },
            AddressOf(object) => return self.place(object).map(Value::pointer),
            Decay(object) => {
                let place = self.place(object)?;
                let is_array = self.program().types.element(place.ty).is_some();
                return Ok(Value::pointer(if is_array { self.part(place, 0)? } else { place }));
            }
            Load(object) => return self.load(object, expr.ty),
            Convert { operand, is_hierarchy, .. } => {
                return self.convert(operand, expr.ty, *is_hierarchy);
            }
            Unary(op, operand) => {
                let (operand, result) = (self.number(operand)?, self.scalar(expr.ty)?);
                self.checked(operand.unary(*op, result))?
            }
            Binary(BinaryOp::And, left, right) => {
                (self.condition(left)? && self.condition(right)?).into()
            }
            Binary(BinaryOp::Or, left, right) => {
                (self.condition(left)? || self.condition(right)?).into()
            }
            Binary(op, left, right) => {
                let operands = [(self.value(left)?, left.ty), (self.value(right)?, right.ty)];
                return self.binary(*op, operands, expr.ty);
            }
            Conditional(condition, then, otherwise) => {
                let side = if self.condition(condition)? { then } else { otherwise };
                return self.value(side);
            }
            Comma(first, second) => return self.effect(first).and_then(|()| self.value(second)),
            Step { is_prefix: false, .. } => return Ok(self.assign(expr)?.1),
            Call { .. } | CallPointer(..) | Construct { .. } | Aggregate { .. } | Union(..) => {
                let place = self.memory.allocate(expr.ty);
                self.initialise(&place, expr)?;
                return Ok(self.memory.take(&place));
            }
            _ => return self.fail("this kind of expression is never constant"),
        };
        Ok(Value::Number(number))
    }

    fn load(&mut self, object: &Expr, ty: Type) -> Evaluated<Value> {
        let place = self.place(object)?;
        let program = self.program();
        // An empty object has nothing to read.
        if program.types.class(ty).is_some_and(|class| program.classes[class].data_size == 0) {
            return Ok(Value::Zero);
        }
        let element =
            program.types.element(ty).and_then(|(element, _)| program.arithmetic(element));
        if let (Root::String(bytes, _), Some(element)) = (&place.root, element) {
            return Ok(memory::characters(bytes, element.is_signed()));
        }
        let is_scalar = program.types.class(ty).is_none() && program.types.element(ty).is_none();
        match self.read(&place)? {
            _ if object.ty.is_volatile => self.fail("it reads something volatile"),
            Value::Indeterminate if is_scalar => self.fail("it uses a value that was never set"),
            value => Ok(value),
        }
    }

    fn convert(&mut self, operand: &Expr, to: Type, is_hierarchy: bool) -> Evaluated<Value> {
        if to.is(Type::VOID) {
            return self.effect(operand).map(|()| Value::Zero);
        }
        let value = self.value(operand)?;
        if operand.ty.is(Type::LONG_DOUBLE)
            && matches!(operand.kind, ExprKind::Convert { .. })
            && self.program().arithmetic(to).is_some_and(|to| to < Scalar::Double)
            && matches!(value, Value::Number(Number::Float(it)) if it.abs() >= 2f64.powi(53))
        {
            return self.fail("nvcc keeps more digits of a `long double` than a `double` has");
        }
        match self.program().types.pointee(to) {
            Some(pointee) if is_hierarchy => self.along_hierarchy(value, pointee),
            _ => self.converted(value, operand.ty, to),
        }
    }

    fn converted(&mut self, value: Value, from: Type, to: Type) -> Evaluated<Value> {
        let program = self.program();
        match (program.arithmetic(from), program.arithmetic(to), value) {
            (Some(_), Some(to), value) => {
                let number = self.as_number(&value, from)?;
                self.checked(number.convert(to)).map(Value::Number)
            }
            (None, Some(Scalar::Bool), value) => {
                Ok(Value::Number(matches!(value, Value::Pointer(_)).into()))
            }
            (_, _, Value::Zero | Value::Number(Number::Integer(0))) => Ok(Value::Zero),
            (None, None, value) => Ok(value),
            _ => self.fail("it converts between a pointer and a number"),
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        operands: [(Value, Type); 2],
        result: Type,
    ) -> Evaluated<Value> {
        let [(left, left_type), (right, right_type)] = operands;
        if self.program().arithmetic(left_type).is_some() {
            let (left, right) =
                (self.as_number(&left, left_type)?, self.as_number(&right, right_type)?);
            let result = self.scalar(result)?;
            return self.checked(left.binary(op, right, result)).map(Value::Number);
        }
        let pointee = self.program().types.pointee(left_type).unwrap_or(Type::VOID);
        if self.program().arithmetic(right_type).is_none() {
            return self.relate(op, &left, &right, pointee).map(Value::Number);
        }
        let Number::Integer(count) = self.as_number(&right, right_type)? else {
            return self.fail("it is not an integer");
        };
        self.advance(left, if op == BinaryOp::Subtract { -count } else { count }, pointee)
    }

    /// Any kind of assignment. It gives the target, and the old value if it read that.
    pub(super) fn assign(&mut self, expr: &Expr) -> Evaluated<(Place, Value)> {
        let (op, target, operand, through) = match &expr.kind {
            ExprKind::Assign(target, value) => {
                let (value, place) = (self.value(value)?, self.place(target)?);
                return self.write(&place, value).map(|()| (place, Value::Indeterminate));
            }
            ExprKind::Compound { op, target, value, through } => {
                (*op, target, (self.value(value)?, value.ty), *through)
            }
            ExprKind::Step { target, is_increment, .. } => {
                let through = match self.program().arithmetic(target.ty) {
                    Some(scalar) if scalar.size() < 4 => Type::INT,
                    _ => target.ty,
                };
                let step =
                    if self.program().arithmetic(through).is_some() { through } else { Type::INT };
                let one = self.converted(Value::Number(Number::Integer(1)), Type::INT, step)?;
                (
                    if *is_increment { BinaryOp::Add } else { BinaryOp::Subtract },
                    target,
                    (one, step),
                    through,
                )
            }
            _ => return self.fail("it is not an assignment"),
        };
        let place = self.place(target)?;
        let old = self.read(&place)?;
        let left = self.converted(old.clone(), target.ty, through)?;
        let new = self.binary(op, [(left, through), operand], through)?;
        let new = self.converted(new, through, target.ty)?;
        self.write(&place, new).map(|()| (place, old))
    }

    /// Builds a prvalue in a place, or binds the reference that the place is.
    pub(super) fn initialise(&mut self, place: &Place, expr: &Expr) -> Evaluated<()> {
        use ExprKind::*;
        match &expr.kind {
            Call { .. } | CallPointer(..) | Construct { .. }
                if expr.category == Category::Prvalue =>
            {
                self.step(expr.at, |this| this.call(expr, place))
            }
            Aggregate { elements, filler } => self.step(expr.at, |this| {
                // Only a constructor's arguments could make one filler differ from the next.
                let rest = filler
                    .as_deref()
                    .map_or(Ok(Value::Indeterminate), |filler| this.value(filler))?;
                this.write(place, Value::Parts(Vec::new(), Box::new(rest)))?;
                this.building.push(place.clone());
                for (index, element) in elements.iter().enumerate() {
                    let part = this.part(place.clone(), index)?;
                    this.initialise(&part, element)?;
                }
                this.building.pop();
                Ok(())
            }),
            Union(index, value) => {
                let field = self.field(place.clone(), *index)?;
                self.initialise(&field, value)
            }
            _ => {
                let value = self.bound(expr)?;
                self.write(place, value)
            }
        }
    }
}
