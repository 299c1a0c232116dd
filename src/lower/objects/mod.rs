//! Building objects. Where nothing can tell, an object is a value, as in C. Otherwise it is built
//! where it will live, which is what C++17 guarantees.

mod globals;
mod image;
pub mod layout;
mod types;

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::expressions::order::Footprint;
use super::walk::{Node, contains, is_glvalue};
use crate::ir::{self, BinaryOp, build};
use crate::preprocess::TokenRange;
use crate::sema::checked::program::{CheckedProgram, ClassId, GlobalId};
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::Type;
pub use globals::global_name;
use layout::{BaseSlot, FieldSlot};
pub use types::scalar;

/// The types and variables that are lowered so far.
pub struct Objects<'p> {
    layouts: layout::Layouts,
    aliases: FxHashMap<(TokenRange, &'p str), ir::AliasId>,
    globals: FxHashMap<GlobalId, ir::GlobalId>,
}

impl Objects<'_> {
    pub(super) fn new(program: &CheckedProgram) -> Self {
        Self {
            layouts: layout::Layouts::new(program),
            aliases: FxHashMap::default(),
            globals: FxHashMap::default(),
        }
    }

    pub(super) fn globals(&self) -> &FxHashMap<GlobalId, ir::GlobalId> {
        &self.globals
    }

    /// In order of first use.
    pub(super) fn structs(&self) -> impl Iterator<Item = (ClassId, ir::StructId)> {
        self.layouts.structs()
    }

    pub(super) fn is_overlaid(&self, class: ClassId) -> bool {
        self.layouts.is_overlaid(class)
    }
}

#[derive(Default)]
pub struct FrameState {
    /// The aggregates that are being built in place, outermost first.
    building: Vec<(Type, ir::Expr)>,
}

impl FrameState {
    /// The innermost aggregate of this type that is being built in place.
    pub(super) fn under_construction(&self, ty: Type) -> Option<&ir::Expr> {
        self.building.iter().rfind(|(built, _)| built.is(ty)).map(|(_, place)| place)
    }
}

/// The most copies of a filler that are written out in a function, in place of a loop.
const MOST_FILLERS: u64 = 4;

impl<'p> Lowerer<'p> {
    /// Whether a prvalue must be built where it will live.
    pub(super) fn needs_place(&mut self, expr: &'p Expr) -> bool {
        use ExprKind::*;
        if is_glvalue(expr)
            || self.frame.is_static
            || self.class(expr.ty).is_none() && !self.is_array(expr.ty)
        {
            return false;
        }
        match &expr.kind {
            Construct { constructor, .. } => !self.returns_its_object(*constructor),
            Call { .. } | CallPointer(..) | Statements(..) => self.is_immovable(expr.ty),
            Load(source) => self.is_array(expr.ty) && !matches!(source.kind, String(_)),
            Conditional(_, a, b) => {
                self.is_immovable(expr.ty) || self.needs_place(a) || self.needs_place(b)
            }
            Comma(_, operand) | Convert { operand, .. } | Union(_, operand) => {
                self.needs_place(operand)
            }
            Aggregate { elements, filler } => {
                let length = self.program.types.element(expr.ty).and_then(|(_, length)| length);
                let fillers = length.unwrap_or(0).saturating_sub(elements.len() as u64);
                let is_skipped = |element: &Expr| matches!(element.kind, Indeterminate);
                filler.as_deref().is_some_and(|filler| !filler.is_zero() && fillers > MOST_FILLERS)
                    || elements.iter().chain(filler.as_deref()).any(|element| {
                        is_skipped(element)
                            || self.needs_place(element)
                            || contains(element, |kind| matches!(kind, Initialised))
                    })
            }
            _ => false,
        }
    }

    /// Builds a prvalue in an lvalue that can be evaluated again and again. A glvalue is bound to
    /// the reference that the lvalue is.
    pub(super) fn initialise(&mut self, place: ir::Expr, expr: &'p Expr) {
        use ExprKind::*;
        let is_array = self.is_array(expr.ty);
        match &expr.kind {
            _ if is_glvalue(expr) => {
                let address = self.address(expr);
                self.copy(place, address);
            }
            Indeterminate => {}
            Zero => self.clear(place, expr.ty),
            _ if !is_array && !self.needs_place(expr) => {
                let value = self.value(expr);
                self.store(place, value, expr.ty);
            }
            Aggregate { elements, filler } => {
                self.frame.objects.building.push((expr.ty, place.clone()));
                match self.program.types.class(expr.ty) {
                    Some(class) => self.initialise_members(&place, class, elements),
                    None => self.initialise_elements(&place, elements, filler.as_deref()),
                }
                self.frame.objects.building.pop();
            }
            Union(field, value) => {
                self.clear(place.clone(), expr.ty);
                if let Some(class) = self.program.types.class(expr.ty) {
                    self.initialise_field(&place, class, *field, value);
                }
            }
            Load(source) if !matches!(source.kind, String(_)) => {
                let source = self.place(source);
                let source = self.stabilise(source);
                self.note_read(&source);
                self.copy(place, source);
            }
            Conditional(condition, then, otherwise) => {
                let condition = self.value(condition);
                let [then, otherwise] = [then, otherwise].map(|side| {
                    self.conditional_operand(|this| this.initialise(place.clone(), side)).0
                });
                self.emit(build::folded_if(condition, then, otherwise));
            }
            Comma(first, second) => {
                self.effect(first);
                self.initialise(place, second);
            }
            Convert { operand, .. } => self.initialise(place, operand),
            Statements(statements, Some(value)) => {
                self.statement_expression(statements, |this| this.initialise(place, value));
            }
            Call { .. } | CallPointer(..) | Construct { .. } => {
                let call = self.call(expr, Some(place));
                self.discard(call);
            }
            _ => {
                let value = self.computed(expr);
                self.store(place, value, expr.ty);
            }
        }
    }

    pub(super) fn clear(&mut self, place: ir::Expr, ty: Type) {
        let Some((element, length)) = self.program.types.element(ty) else {
            let zero = build::zero(place.ty.clone());
            return self.store(place, zero, ty);
        };
        self.for_each_index(0..length.unwrap_or(0), false, &mut |this, index| {
            this.clear(this.element(place.clone(), index), element);
        });
    }

    fn initialise_members(&mut self, place: &ir::Expr, class: ClassId, elements: &'p [Expr]) {
        let bases = self.program.classes[class].bases.len();
        for (index, element) in elements.iter().enumerate() {
            match index.checked_sub(bases) {
                Some(field) => self.initialise_field(place, class, field, element),
                None => {
                    let base = self.base_in(place.clone(), class, index);
                    self.initialise(base, element);
                }
            }
        }
    }

    pub(super) fn initialise_field(
        &mut self,
        object: &ir::Expr,
        class: ClassId,
        field: usize,
        value: &'p Expr,
    ) {
        match &self.shape(class).fields[field] {
            FieldSlot::Member(index) => self.initialise(self.member(object.clone(), *index), value),
            FieldSlot::Bits(pieces) => {
                let value = self.value(value);
                let field = self.bit_field(object, pieces, value.ty.clone());
                self.write_bit_field(&field, value);
            }
        }
    }

    fn initialise_elements(
        &mut self,
        array: &ir::Expr,
        elements: &'p [Expr],
        filler: Option<&'p Expr>,
    ) {
        for (element, index) in elements.iter().zip(0u64..) {
            self.initialise(self.element(array.clone(), build::int(index)), element);
        }
        if let (Some(filler), ir::Type::Array(_, length)) = (filler, &array.ty) {
            self.for_each_index(elements.len() as u64..*length, false, &mut |this, index| {
                this.full_expression(|this| {
                    this.initialise(this.element(array.clone(), index), filler)
                });
            });
        }
    }

    /// Placement `new`.
    pub(super) fn emplace(&mut self, pointer: &'p Expr, value: &'p Expr) -> ir::Expr {
        let (pointer, ty) = (self.value(pointer), self.pointer_to(value.ty.unqualified()));
        let pointer = match pointer.kind {
            // Going through `void*` and back would hide what it points to.
            ir::ExprKind::Cast { operand, .. } if operand.ty == ty => *operand,
            _ => build::explicit_cast(pointer, ty),
        };
        let pointer = self.save_as("target", pointer);
        self.initialise(build::folded_dereference(pointer.clone()), value);
        self.note_effects(Footprint::CALL);
        pointer
    }

    /// An aggregate as a value.
    pub(super) fn composite(
        &mut self,
        ty: Type,
        elements: &'p [Expr],
        filler: Option<&'p Expr>,
    ) -> ir::Expr {
        let length = self.program.types.element(ty).and_then(|(_, length)| length).unwrap_or(0);
        let fillers = (length as usize).saturating_sub(elements.len());
        let filler = filler.filter(|filler| {
            let mut parts = 0;
            Node::Expr(filler).walk(&mut |_| parts += 1);
            !filler.is_zero() && self.may_copy(fillers.saturating_mul(parts), self.span(filler.at))
        });
        let filler = filler.into_iter().cycle().take(fillers);
        let mut elements: Vec<&Expr> = elements.iter().chain(filler).collect();
        // C fills in the zeros that the author left out.
        while elements.last().is_some_and(|last| last.is_zero() && !self.is_number(last)) {
            elements.pop();
        }
        self.composite_of(ty, &elements)
    }

    /// An array's first elements, or a class's first bases and fields, as a value.
    pub(super) fn composite_of(&mut self, ty: Type, elements: &[&'p Expr]) -> ir::Expr {
        let operands =
            elements.iter().map(|element| self.operand(|this| this.bound(element))).collect();
        let mut values = self.in_sequence(operands);
        if let Some(class) = self.program.types.class(ty) {
            values = self.members(class, values);
        }
        ir::Expr::new(ir::ExprKind::Composite(values), self.ty(ty), self.frame.span)
    }

    /// The values of a struct's first members, given those of its class's first bases and fields.
    fn members(&mut self, class: ClassId, values: Vec<ir::Expr>) -> Vec<ir::Expr> {
        let shape = self.shape(class);
        let mut members: Vec<ir::Expr> = Vec::new();
        let mut values = values.into_iter();
        for (slot, value) in shape.bases.iter().zip(&mut values) {
            match slot {
                BaseSlot::Empty => self.discard(value),
                BaseSlot::Member(_) => members.push(value),
                BaseSlot::Flattened(range) => {
                    let parts = self.parts(value, &shape.members[range.clone()]);
                    members.extend(parts);
                }
            }
        }
        for (slot, value) in shape.fields.iter().zip(values) {
            let FieldSlot::Bits(pieces) = slot else {
                members.push(value.cast(shape.members[members.len()].clone()));
                continue;
            };
            let value = if pieces.len() > 1 { self.save(value) } else { value };
            for piece in pieces {
                let word = &shape.members[piece.member];
                let mut bits = piece.placed(value.clone(), word);
                if piece.member < members.len()
                    && let Some(earlier) = members.pop()
                {
                    bits = earlier.cast(bits.ty.clone()).binary(BinaryOp::BitOr, bits);
                }
                members.push(bits.cast(word.clone()));
            }
        }
        members
    }

    /// The value of each member of a struct or element of an array, of these types.
    fn parts(&mut self, value: ir::Expr, types: &[ir::Type]) -> Vec<ir::Expr> {
        if let ir::ExprKind::Composite(mut parts) = value.kind {
            parts.extend(types[parts.len()..].iter().cloned().map(build::zero));
            return parts;
        }
        let whole = if value.ty.as_struct().is_some() { self.save(value) } else { value };
        let parts = types.iter().enumerate().map(|(index, ty)| {
            let part = match whole.ty {
                ir::Type::Array(..) => self.element(whole.clone(), build::int(index as u64)),
                _ => self.member(whole.clone(), index),
            };
            let ir::Type::Array(element, length) = ty else { return part };
            let elements = self.parts(part, &vec![(**element).clone(); *length as usize]);
            ir::Expr::new(ir::ExprKind::Composite(elements), ty.clone(), whole.span)
        });
        parts.collect()
    }

    pub(super) fn union(&mut self, ty: Type, field: usize, value: &'p Expr) -> ir::Expr {
        let (value, lowered) = (self.bound(value), self.ty(ty));
        let Some(shape) = self.program.types.class(ty).map(|class| self.shape(class)) else {
            return value;
        };
        let (member, value) = match &shape.fields[field] {
            FieldSlot::Member(member) => (*member, value),
            FieldSlot::Bits(pieces) => {
                (pieces[0].member, pieces[0].placed(value, &shape.members[pieces[0].member]))
            }
        };
        let value = Box::new(value.cast(shape.members[member].clone()));
        ir::Expr::new(ir::ExprKind::Union(member, value), lowered, self.frame.span)
    }
}
