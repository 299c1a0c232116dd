//! Glvalues: the object that an expression names, and its address.

use crate::ir::{self, build};
use crate::lower::Lowerer;
use crate::lower::objects::layout::{BaseSlot, FieldSlot};
use crate::lower::walk::{is_glvalue, same_object};
use crate::sema::checked::program::{ClassId, LocalId};
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::Type;

impl<'p> Lowerer<'p> {
    /// An lvalue for a glvalue. For a function it is the function's number.
    pub fn place(&mut self, expr: &'p Expr) -> ir::Expr {
        let place = self.unplaced_place(expr);
        ir::Expr { span: self.span(expr.at), ..place }
    }

    fn unplaced_place(&mut self, expr: &'p Expr) -> ir::Expr {
        use ExprKind::*;
        match &expr.kind {
            String(bytes) => ir::Expr::new(
                ir::ExprKind::String(bytes.clone()),
                self.ty(expr.ty),
                self.frame.span,
            ),
            Local(id) => self.local_place(*id, expr),
            Global(id) => self.global_place(*id),
            Function(id) => self.function_number(*id),
            Field(object, index) => self.field_place(expr, object, *index),
            Base(object, index) => {
                let derived = self.place(object);
                self.base_of(derived, object.ty, *index)
            }
            Derived(base, index) => {
                let offset = self.class(expr.ty).map_or(0, |class| class.bases[*index].offset);
                let (pointer, ty) = (self.address(base), self.pointer_to(expr.ty));
                build::folded_dereference(build::offset_pointer(pointer, -(offset as i64), ty))
            }
            Dereference(pointer) => build::folded_dereference(self.value(pointer)),
            Index(pointer, index) => {
                let (left, right) = (self.value_operand(pointer), self.value_operand(index));
                // `i[p]` evaluates `i` first.
                if index.at.start < pointer.at.start {
                    let [index, pointer] = self.pair(right, left, true);
                    return build::index(pointer, index);
                }
                let [pointer, index] = self.pair(left, right, true);
                build::index(pointer, index)
            }
            Convert { operand, .. } if is_glvalue(expr) => {
                let place = self.place(operand);
                self.requalified(place, expr.ty)
            }
            Conditional(condition, then, otherwise) if is_glvalue(expr) => {
                build::folded_dereference(self.choose(condition, [then, otherwise], Self::address))
            }
            Comma(first, second) if is_glvalue(expr) => {
                self.effect(first);
                self.place(second)
            }
            Assign(..) | Compound { .. } | Step { is_prefix: true, .. } => {
                self.assigned_place(expr)
            }
            Call { .. } | CallPointer(..) if is_glvalue(expr) => {
                build::folded_dereference(self.call(expr, None))
            }
            Initialised => {
                match self.frame.objects.under_construction(expr.ty).or(self.frame.object.as_ref())
                {
                    Some(place) => place.clone(),
                    None => {
                        self.refuse(expr.at, expr.ty, "this use of `this`", "use a constructor")
                    }
                }
            }
            Materialize { value, is_extended } => self.temporary(value, *is_extended),
            _ => self.temporary(expr, false),
        }
    }

    /// A pointer to a glvalue, with the qualifiers of its type.
    pub fn address(&mut self, expr: &'p Expr) -> ir::Expr {
        let place = self.place(expr);
        if self.is_function(expr.ty) {
            return place;
        }
        let ty = self.pointer_to(expr.ty);
        self.address_of(place).cast(ty)
    }

    pub fn address_of(&self, place: ir::Expr) -> ir::Expr {
        if let ir::ExprKind::Dereference(pointer) = place.kind {
            return *pointer;
        }
        let (is_const, is_volatile) = self.qualifiers(&place);
        let ty = build::pointer_type(place.ty.clone(), is_const, is_volatile);
        build::address_of(place, ty)
    }

    pub(super) fn decay(&self, array: ir::Expr) -> ir::Expr {
        let ir::Type::Array(element, _) = &array.ty else { return array };
        let (is_const, is_volatile) = self.qualifiers(&array);
        let (ty, span) =
            (build::pointer_type((**element).clone(), is_const, is_volatile), array.span);
        ir::Expr::new(ir::ExprKind::Decay(Box::new(array)), ty, span)
    }

    pub fn element(&self, array: ir::Expr, index: ir::Expr) -> ir::Expr {
        build::index(self.decay(array), index)
    }

    /// Whether C takes an lvalue to be `const`, and to be `volatile`.
    fn qualifiers(&self, place: &ir::Expr) -> (bool, bool) {
        let of = |variable: &ir::Variable| (variable.is_const, variable.is_volatile);
        match &place.kind {
            ir::ExprKind::Local(id) => of(&self.frame.locals[*id]),
            ir::ExprKind::Global(id) => of(&self.module.globals[*id].variable),
            ir::ExprKind::String(_) => (true, false),
            ir::ExprKind::Member(object, index) => {
                let (is_const, is_volatile) = self.qualifiers(object);
                let field = object.ty.as_struct().map(|id| &self.module.structs[id].fields[*index]);
                (is_const, is_volatile || field.is_some_and(|field| field.variable.is_volatile))
            }
            ir::ExprKind::Dereference(pointer) | ir::ExprKind::Index(pointer, _) => {
                let target = pointer.ty.as_pointer();
                target.map_or((false, false), |target| (target.is_const, target.is_volatile))
            }
            _ => (false, false),
        }
    }

    /// The same object, through a cast if C would not let it be used as this type allows.
    fn requalified(&mut self, place: ir::Expr, ty: Type) -> ir::Expr {
        let (is_const, is_volatile) = self.qualifiers(&place);
        let is_same = is_const <= ty.is_const && is_volatile == ty.is_volatile;
        if self.is_function(ty) || is_same && place.ty == self.ty(ty) {
            return place;
        }
        let pointer = self.pointer_to(ty);
        build::folded_dereference(build::explicit_cast(self.address_of(place), pointer))
    }

    fn local_place(&mut self, id: LocalId, expr: &'p Expr) -> ir::Expr {
        if let Some(place) = self.frame.places.get(&id) {
            return place.clone();
        }
        // A lambda or local class may name a constant of the function around it.
        match &self.program.locals[id].value {
            Some(value) if is_glvalue(value) => self.place(value),
            Some(value) => self.temporary(value, false),
            None => {
                self.refuse(expr.at, expr.ty, "using another function's variable", "capture it")
            }
        }
    }

    pub fn member(&self, object: ir::Expr, index: usize) -> ir::Expr {
        let field = object.ty.as_struct().map(|id| &self.module.structs[id].fields[index]);
        let (ty, span) = (field.map(|field| field.variable.ty.clone()), object.span);
        ir::Expr::new(ir::ExprKind::Member(Box::new(object), index), ty.unwrap_or_default(), span)
    }

    /// The index of the member that holds a field, unless it is a bit-field.
    pub fn member_index(&mut self, class: ClassId, field: usize) -> Option<usize> {
        match self.shape(class).fields[field] {
            FieldSlot::Member(index) => Some(index),
            FieldSlot::Bits(_) => None,
        }
    }

    fn field_place(&mut self, expr: &'p Expr, object: &'p Expr, index: usize) -> ir::Expr {
        let class = self.program.types.class(object.ty);
        let Some((class, member)) = class.and_then(|id| Some((id, self.member_index(id, index)?)))
        else {
            let what = "using the result of an assignment to a bit-field as an object";
            return self.refuse(
                expr.at,
                expr.ty,
                what,
                "assign to the bit-field in a statement of its own",
            );
        };
        let (holder, first) = self.holder(object);
        let place = self.member(holder, first + member);
        if self.is_reference(self.program.classes[class].fields[index].ty) {
            self.note_read(&place);
            return build::folded_dereference(place);
        }
        // A `mutable` field of a constant object needs a cast.
        self.requalified(place, expr.ty)
    }

    /// The struct that holds an object's members, and the index of the first.
    fn holder(&mut self, object: &'p Expr) -> (ir::Expr, usize) {
        if let ExprKind::Base(derived, index) = &same_object(object).kind
            && let Some(class) = self.program.types.class(derived.ty)
            && let BaseSlot::Flattened(members) = &self.shape(class).bases[*index]
        {
            let (holder, first) = self.holder(derived);
            return (holder, first + members.start);
        }
        (self.place(object), 0)
    }

    /// A direct base of an object of this type.
    pub fn base_of(&mut self, object: ir::Expr, ty: Type, index: usize) -> ir::Expr {
        let Some(class) = self.program.types.class(ty) else { return object };
        self.base_in(object, class, index)
    }

    pub fn base_in(&mut self, object: ir::Expr, class: ClassId, index: usize) -> ir::Expr {
        if let BaseSlot::Member(member) = self.shape(class).bases[index] {
            return self.member(object, member);
        }
        let base = self.program.classes[class].bases[index];
        let (is_const, is_volatile) = self.qualifiers(&object);
        let ty = build::pointer_type(
            ir::Type::Struct(self.struct_of(base.class)),
            is_const,
            is_volatile,
        );
        build::folded_dereference(build::offset_pointer(
            self.address_of(object),
            base.offset as i64,
            ty,
        ))
    }

    /// Converts a pointer between a class and one of its bases. A null pointer stays null.
    pub(super) fn along_hierarchy(&mut self, pointer: ir::Expr, from: Type, to: Type) -> ir::Expr {
        let types = &self.program.types;
        let class = |pointer| types.pointee(pointer).and_then(|pointee| types.class(pointee));
        let ty = self.ty(to);
        let (Some(from), Some(to)) = (class(from), class(to)) else { return pointer.cast(ty) };
        let upwards = self.path_to_base(from, to);
        let is_upwards = upwards.is_some();
        let path = upwards.or_else(|| self.path_to_base(to, from)).unwrap_or_default();
        let offset: u64 =
            path.iter().map(|&(id, base)| self.program.classes[id].bases[base].offset).sum();
        let may_be_null = offset != 0 && !matches!(pointer.kind, ir::ExprKind::AddressOf(_));
        let pointer = if may_be_null { self.save(pointer) } else { pointer };
        let moved = if is_upwards {
            let object = build::folded_dereference(pointer.clone());
            let base =
                path.iter().fold(object, |object, &(id, base)| self.base_in(object, id, base));
            self.address_of(base).cast(ty.clone())
        } else {
            build::offset_pointer(pointer.clone(), -(offset as i64), ty.clone())
        };
        if may_be_null {
            build::conditional(pointer.cast(ir::Type::BOOL), moved, build::zero(ty))
        } else {
            moved
        }
    }

    /// Each class on the way to a base, with the index of the next.
    fn path_to_base(&self, derived: ClassId, base: ClassId) -> Option<Vec<(ClassId, usize)>> {
        if derived == base {
            return Some(Vec::new());
        }
        self.program.classes[derived].bases.iter().enumerate().find_map(|(index, direct)| {
            let mut path = self.path_to_base(direct.class, base)?;
            path.insert(0, (derived, index));
            Some(path)
        })
    }
}
