//! Glvalues and pointers.

use super::memory::{Place, Pointer, Root, Value};
use super::number::{Number, compare};
use super::{Evaluated, Evaluator};
use crate::sema::checked::program::{CheckedProgram, ClassId};
use crate::sema::checked::tree::{BinaryOp, Category, Expr, ExprKind};
use crate::sema::checked::types::{Type, TypeKind};

const UNRELATED: &str = "it compares or subtracts unrelated pointers";

impl Evaluator<'_> {
    pub(super) fn place(&mut self, expr: &Expr) -> Evaluated<Place> {
        self.step(expr.at, |this| this.find(expr))
    }

    fn find(&mut self, expr: &Expr) -> Evaluated<Place> {
        use ExprKind::*;
        match &expr.kind {
            String(bytes) => Ok(Place::whole(Root::String(bytes.clone(), expr.ty), expr.ty)),
            Function(id) => Ok(Place::whole(Root::Function(*id), expr.ty)),
            Local(id) => match self.frame.places.get(id) {
                Some(place) => Ok(place.clone()),
                None => {
                    let ty = self.program().locals[*id].ty;
                    self.referred(Place::whole(Root::Outer(*id), ty))
                }
            },
            Global(id) => {
                let ty = self.program().globals[*id].ty;
                self.referred(Place::whole(Root::Global(*id), ty))
            }
            Field(object, index) => {
                let object = self.place(object)?;
                let field = self.field(object, *index)?;
                self.referred(field)
            }
            Base(object, index) => {
                let object = self.place(object)?;
                self.part(object, *index)
            }
            Derived(base, _) => {
                let base = self.place(base)?;
                self.derived(base, expr.ty)
            }
            Dereference(pointer) if matches!(pointer.kind, This) && self.frame.object.is_none() => {
                Ok(Place::whole(Root::Unknown, expr.ty))
            }
            Dereference(pointer) => {
                let pointer = self.value(pointer)?;
                self.target(pointer, expr.ty)
            }
            Index(pointer, index) => {
                let (pointer, index) = (self.value(pointer)?, self.integer(index)?);
                let element = self.advance(pointer, index, expr.ty)?;
                self.target(element, expr.ty)
            }
            Convert { operand, .. } if expr.category != Category::Prvalue => self.place(operand),
            Conditional(condition, then, otherwise) if expr.category != Category::Prvalue => {
                let side = if self.condition(condition)? { then } else { otherwise };
                self.place(side)
            }
            Comma(first, second) => {
                self.effect(first)?;
                self.place(second)
            }
            Assign(..) | Compound { .. } | Step { is_prefix: true, .. } => Ok(self.assign(expr)?.0),
            Call { .. } | CallPointer(..) if expr.category != Category::Prvalue => {
                let reference = self.program().types.reference(expr.ty, false);
                let result = self.memory.allocate(reference);
                self.call(expr, &result)?;
                self.referred(result)
            }
            Initialised => match self.building.iter().rfind(|place| place.ty.is(expr.ty)) {
                Some(place) => Ok(place.clone()),
                None => Ok(Place::whole(Root::Unknown, expr.ty)),
            },
            Materialize { value, .. } => self.object(value),
            _ => self.object(expr),
        }
    }

    /// A new object, built from a prvalue.
    pub(super) fn object(&mut self, value: &Expr) -> Evaluated<Place> {
        let program = self.program();
        let class = program.types.class(program.types.innermost(value.ty));
        if class.is_some_and(|class| program.classes[class].needs_destruction) {
            return self.fail("it creates an object that has a destructor");
        }
        let place = self.memory.allocate(value.ty);
        self.initialise(&place, value)?;
        Ok(place)
    }

    /// What a variable or field refers to if it is a reference, and otherwise itself.
    fn referred(&mut self, place: Place) -> Evaluated<Place> {
        let Some(ty) = self.program().types.referent(place.ty) else { return Ok(place) };
        match self.read(&place) {
            Ok(reference) => self.target(reference, ty),
            Err(why) if why.is_limit => Err(why),
            Err(_) => Ok(Place::whole(Root::Unknown, ty)),
        }
    }

    fn class_of(&mut self, ty: Type) -> Evaluated<ClassId> {
        let class = self.program().types.class(ty);
        self.checked(class.ok_or("it uses an object as one of another type"))
    }

    pub(super) fn field(&mut self, object: Place, index: usize) -> Evaluated<Place> {
        let class = self.class_of(object.ty)?;
        let bases = self.program().classes[class].bases.len();
        self.part(object, bases + index)
    }

    /// An element, or one of a class's bases and then fields.
    pub(super) fn part(&mut self, object: Place, index: usize) -> Evaluated<Place> {
        if let Some((element, _)) = self.program().types.element(object.ty) {
            return Ok(object.part(index, false, element));
        }
        let id = self.class_of(object.ty)?;
        let program = self.program();
        let ty = part_type(program, id, index);
        Ok(object.part(index, program.classes[id].is_union, ty))
    }

    fn derived(&mut self, mut base: Place, ty: Type) -> Evaluated<Place> {
        if base.root == Root::Unknown {
            return Ok(Place::whole(Root::Unknown, ty));
        }
        while !base.ty.is(ty) {
            let Some(step) = base.path.pop() else {
                return self.fail("it casts to a class that the object is not");
            };
            base.ty = step.whole;
        }
        Ok(base)
    }

    /// The object that a pointer leads to.
    pub(super) fn target(&mut self, pointer: Value, ty: Type) -> Evaluated<Place> {
        let Value::Pointer(pointer) = pointer else {
            return self.fail("it follows a null pointer");
        };
        let types = &self.program().types;
        let are_pointers = types.pointee(ty).is_some() && types.pointee(pointer.place.ty).is_some();
        if pointer.bytes != 0 || !(pointer.place.ty.is(ty) || are_pointers) {
            return self.fail("it uses memory as an object that is not there");
        }
        Ok(pointer.place)
    }

    /// Moves a pointer to `pointee` by so many elements.
    pub(super) fn advance(
        &mut self,
        pointer: Value,
        count: i128,
        pointee: Type,
    ) -> Evaluated<Value> {
        let mut pointer = match pointer {
            _ if count == 0 => return Ok(pointer),
            Value::Pointer(pointer) => pointer,
            _ => return self.fail("it moves a null pointer"),
        };
        let program = self.program();
        let is_aligned = pointer.bytes == 0 && pointer.place.ty.is(pointee);
        if let Some(step) = pointer.place.path.last_mut().filter(|_| is_aligned)
            && let Some((_, length)) = program.types.element(step.whole)
        {
            let index = step.index as i128 + count;
            if !(0..=i128::from(length.unwrap_or(u32::MAX.into()))).contains(&index) {
                return self.fail("it goes outside an array");
            }
            step.index = index as usize;
        } else {
            let size = program.size_and_alignment(pointee).0 as i64;
            pointer.bytes = pointer.bytes.wrapping_add((count as i64).wrapping_mul(size));
        }
        Ok(Value::Pointer(pointer))
    }

    /// Converts a pointer between a class and one of its bases.
    pub(super) fn along_hierarchy(&mut self, pointer: Value, to: Type) -> Evaluated<Value> {
        let Value::Pointer(pointer) = pointer else { return Ok(pointer) };
        let (from, base) = (self.class_of(pointer.place.ty)?, self.class_of(to)?);
        let place = match path_to_base(self.program(), from, base) {
            Some(path) => path
                .into_iter()
                .rev()
                .try_fold(pointer.place, |place, index| self.part(place, index))?,
            None => self.derived(pointer.place, to)?,
        };
        Ok(Value::pointer(place))
    }

    /// Compares or subtracts two pointers to `pointee`.
    pub(super) fn relate(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
        pointee: Type,
    ) -> Evaluated<Number> {
        let (left, right) = (self.address(left)?, self.address(right)?);
        if left.0 != right.0 {
            return match op {
                BinaryOp::Equal | BinaryOp::NotEqual => Ok((op == BinaryOp::NotEqual).into()),
                _ => self.fail(UNRELATED),
            };
        }
        let size = self.program().size_and_alignment(pointee).0.max(1);
        let difference = Number::Integer((left.1 - right.1) / i128::from(size));
        Ok(compare(op, left.1, right.1).map_or(difference, Number::from))
    }

    /// The whole object that a pointer is into, and its offset in that.
    fn address<'v>(&mut self, pointer: &'v Value) -> Evaluated<(Option<&'v Root>, i128)> {
        let Value::Pointer(pointer) = pointer else { return Ok((None, 0)) };
        let Pointer { place, bytes } = &**pointer;
        if place.root == Root::Unknown {
            return self.fail(UNRELATED);
        }
        let program = self.program();
        let offsets = place.path.iter().map(|step| match program.types.class(step.whole) {
            Some(class) => {
                let class = &program.classes[class];
                let bases = class.bases.iter().map(|base| base.offset);
                bases
                    .chain(class.fields.iter().map(|field| field.offset))
                    .nth(step.index)
                    .unwrap_or(0)
            }
            None => program.types.element(step.whole).map_or(0, |(element, _)| {
                program.size_and_alignment(element).0 * step.index as u64
            }),
        });
        Ok((Some(&place.root), offsets.map(i128::from).sum::<i128>() + i128::from(*bytes)))
    }
}

/// The type of one of a class's bases and then fields.
pub fn part_type(program: &mut CheckedProgram, id: ClassId, index: usize) -> Type {
    let class = &program.classes[id];
    match class.bases.get(index) {
        Some(base) => program.types.intern(TypeKind::Class(base.class)),
        None => class.fields[index - class.bases.len()].ty,
    }
}

/// The index of each direct base on the way to a base, last first.
fn path_to_base(program: &CheckedProgram, derived: ClassId, base: ClassId) -> Option<Vec<usize>> {
    if derived == base {
        return Some(Vec::new());
    }
    program.classes[derived].bases.iter().enumerate().find_map(|(index, direct)| {
        let mut path = path_to_base(program, direct.class, base)?;
        path.push(index);
        Some(path)
    })
}
