//! Values back into expressions, in constant form.

use super::memory::{Place, Pointer, Root, Value};
use super::number::Number;
use super::places::part_type;
use super::{Evaluated, Evaluator, STEPS_PER_ELEMENT};
use crate::sema::checked::tree::{BinaryOp, Category, Expr, ExprKind};
use crate::sema::checked::types::{Scalar, Type};

impl Evaluator<'_> {
    fn node(&self, kind: ExprKind, ty: Type, category: Category) -> Expr {
        Expr { kind, ty, category, at: self.at }
    }

    fn prvalue(&self, kind: ExprKind, ty: Type) -> Expr {
        self.node(kind, ty, Category::Prvalue)
    }

    pub(super) fn form(&mut self, value: &Value, ty: Type) -> Evaluated<Expr> {
        self.spend(STEPS_PER_ELEMENT)?;
        let (ty, program) = (ty.unqualified(), self.program());
        let kind = match value {
            Value::Number(Number::Integer(value)) => ExprKind::Integer(*value),
            Value::Number(Number::Float(value)) => ExprKind::Float(*value),
            Value::Zero | Value::Indeterminate => match program.arithmetic(ty) {
                Some(scalar) => return self.form(&Value::Number(Number::zero(scalar)), ty),
                None if program.types.pointee(ty).is_some() || ty.is(Type::NULL_PTR) => {
                    ExprKind::Null
                }
                None => ExprKind::Zero,
            },
            Value::Pointer(pointer) if program.types.referent(ty).is_some() => {
                return self.object_form(&pointer.place);
            }
            Value::Pointer(pointer) => return self.pointer_form(pointer, ty),
            Value::Union(index, active) => {
                let field =
                    program.types.class(ty).map_or(ty, |class| part_type(program, class, *index));
                ExprKind::Union(*index, Box::new(self.form(active, field)?))
            }
            Value::Parts(parts, rest) => self.aggregate_form(parts, rest, ty)?,
        };
        Ok(self.prvalue(kind, ty))
    }

    fn aggregate_form(&mut self, parts: &[Value], rest: &Value, ty: Type) -> Evaluated<ExprKind> {
        let program = self.program();
        if let Some(class) = program.types.class(ty) {
            let count = program.classes[class].bases.len() + program.classes[class].fields.len();
            let elements = (0..count).map(|index| {
                let ty = part_type(self.program(), class, index);
                self.form(parts.get(index).unwrap_or(rest), ty)
            });
            return Ok(ExprKind::Aggregate {
                elements: elements.collect::<Evaluated<_>>()?,
                filler: None,
            });
        }
        let (element, length) = program.types.element(ty).unwrap_or((ty, None));
        let length = length.map_or(parts.len(), |length| length as usize);
        let elements = parts
            .iter()
            .take(length)
            .map(|part| self.form(part, element))
            .collect::<Evaluated<_>>()?;
        let filler =
            if parts.len() < length { Some(Box::new(self.form(rest, element)?)) } else { None };
        Ok(ExprKind::Aggregate { elements, filler })
    }

    fn pointer_form(&mut self, pointer: &Pointer, ty: Type) -> Evaluated<Expr> {
        let object = self.object_form(&pointer.place)?;
        let own = self.program().types.pointer(object.ty);
        let mut form = match object.kind {
            ExprKind::Index(start, index) if matches!(index.kind, ExprKind::Integer(0)) => *start,
            _ => self.prvalue(ExprKind::AddressOf(Box::new(object)), own),
        };
        if pointer.bytes != 0 {
            let bytes = self.program().types.pointer(Type::scalar(Scalar::Char));
            let offset = self.prvalue(ExprKind::Integer(pointer.bytes.into()), Type::LONG);
            let sum =
                ExprKind::Binary(BinaryOp::Add, Box::new(self.cast(form, bytes)), Box::new(offset));
            form = self.prvalue(sum, bytes);
        }
        Ok(self.cast(form, ty))
    }

    fn cast(&self, pointer: Expr, ty: Type) -> Expr {
        if pointer.ty.is(ty) {
            return pointer;
        }
        self.prvalue(
            ExprKind::Convert {
                operand: Box::new(pointer),
                is_explicit: false,
                is_hierarchy: false,
            },
            ty,
        )
    }

    pub(super) fn object_form(&mut self, place: &Place) -> Evaluated<Expr> {
        let program = self.program();
        let (kind, ty) = match &place.root {
            Root::Global(id) => (ExprKind::Global(*id), program.globals[*id].ty),
            Root::Function(id) => (ExprKind::Function(*id), program.functions[*id].ty),
            Root::String(bytes, ty) => (ExprKind::String(bytes.clone()), *ty),
            _ => return self.fail("it gives the address of something that is not static"),
        };
        let mut object = self.node(kind, ty, Category::Lvalue);
        for step in &place.path {
            let (whole, program) = (object.ty, self.program());
            let (kind, ty) = if let Some(class) = program.types.class(whole) {
                let kind = match step.index.checked_sub(program.classes[class].bases.len()) {
                    Some(field) => ExprKind::Field(Box::new(object), field),
                    None => ExprKind::Base(Box::new(object), step.index),
                };
                (kind, part_type(program, class, step.index).qualified_like(whole))
            } else {
                let element = program.types.element(whole).map_or(whole, |(element, _)| element);
                let pointer = program.types.pointer(element);
                let start = self.prvalue(ExprKind::Decay(Box::new(object)), pointer);
                let index = self.prvalue(ExprKind::Integer(step.index as i128), Type::LONG);
                (ExprKind::Index(Box::new(start), Box::new(index)), element)
            };
            object = self.node(kind, ty, Category::Lvalue);
        }
        Ok(object)
    }
}
