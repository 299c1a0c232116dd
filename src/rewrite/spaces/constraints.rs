//! A function as a system of constraints between slots, each of which holds a shape.
//!
//! Facts flow one way, from a value to where it is put. The memory that two such pointers point to
//! is the same memory, so its shape flows both ways: all views of a stored pointer agree on how it
//! is represented.

use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::integers::Derivation;
use super::shape::{Facts, Shape, Shapes};
use super::{Input, integers};
use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Function, FunctionId, GlobalId, LocalId, Pointer, Stmt,
    StmtKind, Storage, Type,
};
use crate::marks::Intrinsic;

pub type Slot = usize;

/// The slot of every value without pointers. No constraint names it.
const NOTHING: Slot = 0;
/// A pointer that stands for all that a kernel makes integers or bytes, and so for all that it makes
/// from them. Every call passes it on, as if it were a parameter.
pub const ESCAPED: Slot = 1;

/// A shape that all functions share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Common {
    Variable(GlobalId),
    /// All of `extern __shared__`.
    DynamicShared,
}

impl Common {
    pub(super) fn of(id: GlobalId, storage: Storage) -> Self {
        if storage == Storage::ExternShared { Self::DynamicShared } else { Self::Variable(id) }
    }
}

#[derive(Clone, Debug)]
pub enum Constraint {
    Same(Slot, Slot),
    /// A pointer is copied.
    Copy {
        from: Slot,
        to: Slot,
    },
    /// A pointer is to a part of what another points to.
    Within {
        whole: Slot,
        part: Slot,
    },
    Target {
        pointer: Slot,
        memory: Slot,
    },
    /// A pointer is indexed or stepped. If it is to a member, the members must be alike.
    Moves(Slot),
    /// One address is subtracted from another, as integers.
    Distance(Slot, Slot),
    /// An address has had an integer added, which could be such a distance.
    Displaced(Slot),
    /// An opaque field has no pointers in its type, and overlaps none.
    Field {
        whole: Slot,
        index: usize,
        field: Slot,
        is_opaque: bool,
    },
    /// Memory is accessed through a type that has no pointers.
    Bytes(Slot),
    /// The signature is like [`System::signature`].
    Call {
        callee: FunctionId,
        signature: Vec<Slot>,
    },
}

impl Constraint {
    fn slots(&self) -> Vec<Slot> {
        match *self {
            Self::Same(a, b)
            | Self::Distance(a, b)
            | Self::Copy { from: a, to: b }
            | Self::Within { whole: a, part: b }
            | Self::Target { pointer: a, memory: b }
            | Self::Field { whole: a, field: b, .. } => vec![a, b],
            Self::Moves(pointer) => vec![pointer],
            Self::Bytes(slot) | Self::Displaced(slot) => vec![slot, ESCAPED],
            Self::Call { ref signature, .. } => signature.clone(),
        }
    }
}

#[derive(Default)]
pub struct System {
    pub initial: Vec<Shape>,
    pub constraints: Vec<Constraint>,
    /// For each slot, the constraints that name it.
    pub watchers: Vec<Vec<usize>>,
    /// Each parameter's slot, then the result's, then [`ESCAPED`].
    pub signature: Vec<Slot>,
    pub common: Vec<(Common, Slot)>,
    pub locals: ArenaMap<LocalId, Slot>,
    /// For each expression, in the order of `walk_expressions`. An lvalue's is that of its memory;
    /// a pointer cast to an integer keeps its slot if the integer needs its tag.
    pub expressions: Vec<Slot>,
    /// The constraint of each call, in the same order.
    pub calls: Vec<usize>,
}

pub fn build(input: &Input, shapes: &mut Shapes, function: &Function) -> System {
    let mut builder = Builder {
        input,
        shapes,
        function,
        system: System { initial: vec![Shape::EMPTY], ..System::default() },
        common: FxHashMap::default(),
        origins: ArenaMap::default(),
        integer_assignments: Vec::new(),
        result: NOTHING,
    };
    builder.function();
    let mut system = builder.system;
    system.watchers = vec![Vec::new(); system.initial.len()];
    for (index, constraint) in system.constraints.iter().enumerate() {
        constraint.slots().into_iter().for_each(|slot| system.watchers[slot].push(index));
    }
    system
}

/// An expression, as its parent sees it.
#[derive(Clone, Copy, Default)]
struct Operand {
    slot: Slot,
    /// Where an lvalue is: these facts, and those of this pointer.
    place: Option<(Facts, Option<Slot>)>,
    /// The pointer that an integer is sure to be derived from.
    origin: Option<Slot>,
}

struct Builder<'b> {
    input: &'b Input<'b>,
    shapes: &'b mut Shapes,
    function: &'b Function,
    system: System,
    common: FxHashMap<Common, Slot>,
    /// The pointers that integer variables were given.
    origins: ArenaMap<LocalId, Slot>,
    /// What integer variables are set to: a value with an origin, or any other.
    integer_assignments: Vec<(LocalId, Option<Slot>)>,
    result: Slot,
}

impl Builder<'_> {
    fn function(&mut self) {
        let function = self.function;
        let anything = self.shapes.pointer(Facts::STORED, Shape::EMPTY);
        self.slot(anything);
        for (id, variable) in function.locals.iter() {
            let slot = self.memory(&variable.ty);
            self.system.locals.insert(id, slot);
        }
        for &id in &function.parameters {
            let slot = self.access(self.system.locals[id], &function.locals[id].ty);
            self.system.signature.push(slot);
            self.set_integer(id, None);
        }
        self.result = self.value_slot(&function.result);
        self.system.signature.extend([self.result, ESCAPED]);
        function.body.walk_statements(&mut |statement| self.statement(statement));
        for (id, origin) in std::mem::take(&mut self.integer_assignments) {
            if let Some(&to) = self.origins.get(id) {
                self.require(Constraint::Copy { from: origin.unwrap_or(ESCAPED), to });
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let Some(initializer) = initializer else { continue };
                    let value = self.value(initializer);
                    self.store(value.slot, self.system.locals[*id], &self.function.locals[*id].ty);
                    self.set_integer(*id, value.origin);
                }
            }
            StmtKind::Return(Some(expr)) => {
                let value = self.value(expr);
                self.copy(value.slot, self.result, &expr.ty);
            }
            StmtKind::Asm(asm) => {
                for (_, output) in &asm.outputs {
                    let target = self.value(output);
                    self.copy(ESCAPED, target.slot, &output.ty);
                    self.forget_integer(output);
                }
                for (_, input) in &asm.inputs {
                    self.value(input);
                }
            }
            _ => statement.each_expression(&mut |expr| {
                self.value(expr);
            }),
        }
    }

    fn value(&mut self, expr: &Expr) -> Operand {
        let operand = self.visit(expr, false);
        self.read(operand, &expr.ty)
    }

    fn read(&mut self, operand: Operand, ty: &Type) -> Operand {
        Operand { slot: self.access(operand.slot, ty), place: None, ..operand }
    }

    /// With `is_offset`, only the low bits of the expression's value matter.
    fn visit(&mut self, expr: &Expr, is_offset: bool) -> Operand {
        let keeps_low_bits = integers::uses_low_bits_only(expr, is_offset);
        let mut operands = Vec::new();
        expr.each_operand(&mut |operand| {
            let is_first = operands.is_empty();
            let visited = self.visit(operand, keeps_low_bits && is_first);
            let is_read = !(is_first && super::takes_place(expr));
            operands.push(if is_read { self.read(visited, &operand.ty) } else { visited });
        });
        let result = self.combine(expr, &operands, is_offset);
        let is_address = matches!(expr.kind, ExprKind::Cast { .. }) && result.origin.is_some();
        self.system.expressions.push(if is_address { operands[0].slot } else { result.slot });
        result
    }

    fn combine(&mut self, expr: &Expr, operands: &[Operand], is_offset: bool) -> Operand {
        if moved_pointer(expr).is_some_and(|to| self.skeleton(&to.pointee) != Shape::EMPTY) {
            self.require(Constraint::Moves(operands[0].slot));
        }
        let slot = match &expr.kind {
            ExprKind::Local(id) => {
                let (slot, origin) = (self.system.locals[*id], self.origins.get(*id).copied());
                let facts = Facts::of_own(self.function.locals[*id].space);
                return Operand { slot, place: Some((facts, None)), origin };
            }
            ExprKind::Global(id) => return self.global(*id),
            ExprKind::String(_) => return place(self.memory(&expr.ty), Facts::CONSTANT, None),
            ExprKind::Dereference(_) | ExprKind::Index(..) => {
                let (pointer, memory) = (operands[0].slot, self.memory(&expr.ty));
                self.require(Constraint::Target { pointer, memory });
                return place(memory, Facts::empty(), Some(pointer));
            }
            ExprKind::Member(whole, index) => {
                let slot = self.field(operands[0].slot, &whole.ty, *index, &expr.ty);
                let overlap = self.input.overlap(&whole.ty);
                let place = operands[0].place.map(|(facts, pointer)| (facts | overlap, pointer));
                return Operand { slot, place, origin: None };
            }
            ExprKind::AddressOf(operand) | ExprKind::Decay(operand) => {
                self.forget_integer(operand);
                let is_member = matches!(&expr.kind, ExprKind::AddressOf(place) if matches!(place.kind, ExprKind::Member(..)))
                    && self.skeleton(&operand.ty) != Shape::EMPTY;
                let facts = if is_member { Facts::MEMBER } else { Facts::empty() };
                self.address(operands[0], &expr.ty, facts)
            }
            ExprKind::Null => self.pointer(&expr.ty, Facts::NULL),
            ExprKind::Cast { operand, .. } => {
                return self.cast(operand, operands[0], &expr.ty, is_offset);
            }
            ExprKind::Binary(..) if expr.ty.as_pointer().is_some() => operands[0].slot,
            ExprKind::Binary(op, left, right) => {
                let origin = self.arithmetic(*op, left, right, operands);
                return Operand { origin, ..Operand::default() };
            }
            ExprKind::Conditional(..) => {
                let slot = self.value_slot(&expr.ty);
                operands[1..].iter().for_each(|side| self.copy(side.slot, slot, &expr.ty));
                slot
            }
            ExprKind::Comma(..) => return operands[1],
            ExprKind::Assign(op, target, value) => self.assign(*op, target, value, operands),
            ExprKind::Step { .. } => self.access(operands[0].slot, &expr.ty),
            ExprKind::Call(callee, arguments) => self.call(*callee, arguments, operands, &expr.ty),
            ExprKind::Builtin(id, arguments) => self.builtin(*id, arguments, operands, &expr.ty),
            ExprKind::Composite(parts) => self.composite(parts.iter().enumerate(), operands, expr),
            ExprKind::Union(index, part) => self.composite([(*index, &**part)], operands, expr),
            ExprKind::Integer(..)
            | ExprKind::Float(..)
            | ExprKind::Constant(_)
            | ExprKind::SizeOf(_)
            | ExprKind::WorkItem(..)
            | ExprKind::Unary(..) => NOTHING,
        };
        Operand { slot, ..Operand::default() }
    }

    fn global(&mut self, id: GlobalId) -> Operand {
        let global = &self.input.module.globals[id];
        let facts = self.input.facts_of_global(id);
        let skeleton = self.skeleton(&global.variable.ty);
        let address = self.shapes.pointer(facts, skeleton);
        let slot = self.common(Common::of(id, global.storage), self.shapes.target(address));
        place(slot, facts, None)
    }

    fn address(&mut self, operand: Operand, ty: &Type, more: Facts) -> Slot {
        let (facts, whole) = operand.place.unwrap_or((Facts::PRIVATE, None));
        let pointer = self.pointer(ty, facts | more);
        self.require(Constraint::Target { pointer, memory: operand.slot });
        if let Some(whole) = whole {
            self.require(Constraint::Within { whole, part: pointer });
        }
        pointer
    }

    fn cast(&mut self, operand: &Expr, value: Operand, ty: &Type, is_offset: bool) -> Operand {
        let mut result = Operand::default();
        match (operand.ty.as_pointer(), ty.as_pointer()) {
            (_, Some(_)) if integers::is_null(operand) => {
                result.slot = self.pointer(ty, Facts::NULL);
            }
            (from, Some(to)) => {
                let is_view = integers::reinterprets(from.map(|from| &from.pointee), &to.pointee);
                result.slot =
                    self.pointer(ty, if is_view { Facts::ALIASES } else { Facts::empty() });
                let origin = value.origin.unwrap_or(ESCAPED);
                let from = if from.is_some() { value.slot } else { origin };
                self.require(Constraint::Copy { from, to: result.slot });
            }
            (Some(_), None) if integers::holds_address(ty) && !is_offset => {
                self.require(Constraint::Copy { from: value.slot, to: ESCAPED });
                result.origin = Some(value.slot);
            }
            (None, None) if integers::holds_address(ty) => result.origin = value.origin,
            _ => {}
        }
        result
    }

    /// The origin of the result of an operation on integers.
    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        operands: &[Operand],
    ) -> Option<Slot> {
        let (first, second) = (operands[0].origin, operands[1].origin);
        match integers::derivation(self.input.module, op, left, right) {
            Derivation::Left => first,
            Derivation::Either => {
                let (from, to) = (first.or(second)?, self.pointer(&Type::Void, Facts::empty()));
                self.require(Constraint::Copy { from, to });
                self.require(Constraint::Displaced(to));
                Some(to)
            }
            Derivation::Neither => {
                if op == BinaryOp::Subtract && first.or(second).is_some() {
                    let [a, b] = [first, second].map(|origin| origin.unwrap_or(ESCAPED));
                    self.require(Constraint::Distance(a, b));
                }
                None
            }
        }
    }

    fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: &Expr,
        value: &Expr,
        operands: &[Operand],
    ) -> Slot {
        let slot = self.access(operands[0].slot, &target.ty);
        match op {
            None => {
                self.copy(operands[1].slot, slot, &target.ty);
                if let ExprKind::Local(id) = target.kind {
                    self.set_integer(id, operands[1].origin);
                }
            }
            Some(op) => {
                let origin = self.arithmetic(op, target, value, operands);
                if let ExprKind::Local(id) = target.kind {
                    self.set_integer(id, origin);
                }
            }
        }
        slot
    }

    fn call(&mut self, callee: FunctionId, list: &[Expr], values: &[Operand], ty: &Type) -> Slot {
        let mut signature = Vec::new();
        for (argument, value) in list.iter().zip(values) {
            let parameter = self.value_slot(&argument.ty);
            self.copy(value.slot, parameter, &argument.ty);
            signature.push(parameter);
        }
        let result = self.value_slot(ty);
        signature.extend([result, ESCAPED]);
        self.system.calls.push(self.system.constraints.len());
        self.require(Constraint::Call { callee, signature });
        result
    }

    /// A builtin sees memory as bytes, and a pointer that it returns is into its first argument's.
    fn builtin(&mut self, id: BuiltinId, list: &[Expr], values: &[Operand], ty: &Type) -> Slot {
        use Intrinsic::{Collective, PointsInto, Printf, Staging};
        // These get only text, scratch, or an address that they do not follow.
        let sees_bytes = !matches!(
            self.input.module.builtins[id].marks.intrinsic,
            Some(Printf | Collective(_) | Staging | PointsInto(_))
        );
        let mut first = None;
        for (argument, value) in list.iter().zip(values) {
            if argument.ty.as_pointer().is_some() {
                first = first.or(Some(value.slot));
                if sees_bytes {
                    let memory = self.memory(&Type::Void);
                    self.require(Constraint::Target { pointer: value.slot, memory });
                    self.require(Constraint::Bytes(memory));
                }
            }
        }
        let result = self.value_slot(ty);
        self.copy(first.filter(|_| ty.as_pointer().is_some()).unwrap_or(ESCAPED), result, ty);
        result
    }

    fn composite<'e>(
        &mut self,
        parts: impl IntoIterator<Item = (usize, &'e Expr)>,
        values: &[Operand],
        whole: &Expr,
    ) -> Slot {
        let slot = self.value_slot(&whole.ty);
        if slot == NOTHING {
            return slot;
        }
        let count = match &whole.ty {
            Type::Array(_, length) => Some(*length as usize),
            other => other.as_struct().map(|id| self.input.module.structs[id].fields.len()),
        };
        // What the composite leaves out is null.
        if count != Some(values.len()) {
            self.system.initial[slot] = self.shapes.add(self.system.initial[slot], Facts::NULL);
        }
        for ((index, part), value) in parts.into_iter().zip(values) {
            let is_array = matches!(whole.ty, Type::Array(..));
            let to = if is_array { slot } else { self.field(slot, &whole.ty, index, &part.ty) };
            self.store(value.slot, to, &part.ty);
        }
        slot
    }

    fn field(&mut self, whole: Slot, whole_ty: &Type, index: usize, ty: &Type) -> Slot {
        let field = self.memory(ty);
        if whole != NOTHING {
            let is_opaque = self.skeleton(ty) == Shape::EMPTY
                && self.skeleton(whole_ty) != Shape::EMPTY
                && self.input.overlap(whole_ty) == Facts::empty();
            self.require(Constraint::Field { whole, index, field, is_opaque });
        }
        field
    }

    /// Reads or writes memory as a `ty`, and gives the slot of that value.
    fn access(&mut self, memory: Slot, ty: &Type) -> Slot {
        if memory == NOTHING || self.skeleton(ty) != Shape::EMPTY {
            return memory;
        }
        if self.input.module.size_and_alignment(ty).0 > 1 || ty.as_struct().is_none() {
            self.require(Constraint::Bytes(memory));
        }
        NOTHING
    }

    fn store(&mut self, value: Slot, memory: Slot, ty: &Type) {
        let to = self.access(memory, ty);
        self.copy(value, to, ty);
    }

    /// A struct is copied as it is, so both copies must represent their pointers alike.
    fn copy(&mut self, from: Slot, to: Slot, ty: &Type) {
        if from != NOTHING && to != NOTHING {
            let is_pointer = ty.as_pointer().is_some();
            let copy = Constraint::Copy { from, to };
            self.require(if is_pointer { copy } else { Constraint::Same(from, to) });
        }
    }

    fn set_integer(&mut self, id: LocalId, origin: Option<Slot>) {
        if !integers::holds_address(&self.function.locals[id].ty) {
            return;
        }
        if origin.is_some() && !self.origins.contains_idx(id) {
            let slot = self.pointer(&Type::Void, Facts::empty());
            self.origins.insert(id, slot);
        }
        self.integer_assignments.push((id, origin));
    }

    fn forget_integer(&mut self, target: &Expr) {
        if let ExprKind::Local(id) = target.kind {
            self.set_integer(id, None);
        }
    }

    fn common(&mut self, key: Common, shape: Shape) -> Slot {
        let slot = *self.common.entry(key).or_insert_with(|| {
            self.system.common.push((key, self.system.initial.len()));
            self.system.initial.push(shape);
            self.system.initial.len() - 1
        });
        self.system.initial[slot] = self.shapes.join(self.system.initial[slot], shape);
        slot
    }

    fn pointer(&mut self, ty: &Type, facts: Facts) -> Slot {
        let skeleton = self.skeleton(ty);
        let shape = self.shapes.pointer(facts, self.shapes.target(skeleton));
        self.slot(shape)
    }

    /// Memory of any type may come to hold pointers, through a cast.
    fn memory(&mut self, ty: &Type) -> Slot {
        let shape = self.skeleton(ty);
        self.slot(shape)
    }

    fn value_slot(&mut self, ty: &Type) -> Slot {
        let shape = self.skeleton(ty);
        if shape == Shape::EMPTY { NOTHING } else { self.slot(shape) }
    }

    fn slot(&mut self, shape: Shape) -> Slot {
        self.system.initial.push(shape);
        self.system.initial.len() - 1
    }

    fn skeleton(&mut self, ty: &Type) -> Shape {
        self.shapes.skeleton(&self.input.module.structs, ty)
    }

    fn require(&mut self, constraint: Constraint) {
        self.system.constraints.push(constraint);
    }
}

/// The type of the pointer that an expression indexes or steps, which is its first operand.
fn moved_pointer(expr: &Expr) -> Option<&Pointer> {
    match &expr.kind {
        ExprKind::Index(pointer, index) if !integers::is_null(index) => pointer.ty.as_pointer(),
        ExprKind::Binary(..) | ExprKind::Assign(Some(_), ..) | ExprKind::Step { .. } => {
            expr.ty.as_pointer()
        }
        _ => None,
    }
}

fn place(slot: Slot, facts: Facts, pointer: Option<Slot>) -> Operand {
    Operand { slot, place: Some((facts, pointer)), origin: None }
}
