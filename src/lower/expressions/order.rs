//! The order of evaluation.
//!
//! C evaluates operands in no fixed order, and a later operand's statements run before what is left
//! of an earlier one. So an operand is saved in a variable first, but only if a later one could
//! change it or be changed by it.

use std::ops::BitOrAssign;

use crate::ir::{self, ExprKind, StmtKind, build};
use crate::lower::Lowerer;

/// A set of objects: one bit for all that pointers reach, and the rest shared among the other
/// variables. Two that share a bit cost at worst a needless temporary.
pub type Locations = u128;

pub const MEMORY: Locations = 1 << 127;

#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub reads: Locations,
    pub writes: Locations,
    /// The writes that are not inside a call, which C would not order with an assignment's own.
    pub stores: Locations,
}

impl Footprint {
    pub const ALL: Self = Self { reads: !0, writes: !0, stores: !0 };
    pub const CALL: Self = Self { reads: MEMORY, writes: MEMORY, stores: 0 };

    pub(super) fn interferes_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }
}

impl BitOrAssign for Footprint {
    fn bitor_assign(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.stores |= other.stores;
    }
}

/// An operand that is lowered but not yet emitted.
pub struct Operand {
    before: Vec<ir::Stmt>,
    pub expr: ir::Expr,
    pub effects: Footprint,
}

impl Lowerer<'_> {
    pub fn operand(&mut self, lower: impl FnOnce(&mut Self) -> ir::Expr) -> Operand {
        let outer = std::mem::take(&mut self.frame.expressions.effects);
        let (before, expr) = self.capture(lower);
        let effects = self.frame.expressions.effects;
        self.frame.expressions.effects |= outer;
        Operand { before, expr, effects }
    }

    /// Emits operands so that they seem to be evaluated one after another.
    pub fn in_sequence(&mut self, operands: Vec<Operand>) -> Vec<ir::Expr> {
        self.in_sequence_before(operands, Footprint::default())
    }

    /// The same, when something with these effects follows them in one expression of C.
    pub(super) fn in_sequence_before(
        &mut self,
        operands: Vec<Operand>,
        mut later: Footprint,
    ) -> Vec<ir::Expr> {
        let mut must_save = Vec::with_capacity(operands.len());
        for operand in operands.iter().rev() {
            must_save.push(operand.effects.interferes_with(later));
            later |= operand.effects;
        }
        let operands = operands.into_iter().zip(must_save.into_iter().rev());
        operands.map(|(operand, must_save)| self.emit_operand(operand, must_save)).collect()
    }

    /// Emits the operands of a built-in operator. If C++ fixes no order, C's is as good.
    pub(super) fn pair(
        &mut self,
        left: Operand,
        right: Operand,
        is_sequenced: bool,
    ) -> [ir::Expr; 2] {
        let must_save = (is_sequenced || !right.before.is_empty())
            && left.effects.interferes_with(right.effects);
        [self.emit_operand(left, must_save), self.emit_operand(right, false)]
    }

    pub(super) fn emit_operand(&mut self, operand: Operand, must_save: bool) -> ir::Expr {
        self.emit_all(operand.before);
        if must_save { self.save(operand.expr) } else { operand.expr }
    }

    /// Evaluates a value now, and gives an expression for it that may be used at any time.
    pub fn save(&mut self, value: ir::Expr) -> ir::Expr {
        self.save_as("temp", value)
    }

    pub fn save_as(&mut self, name: &str, mut value: ir::Expr) -> ir::Expr {
        if self.is_stable(&value) {
            return value;
        }
        if let (ExprKind::Composite(elements), ir::Type::Array(..)) = (&mut value.kind, &value.ty) {
            elements.iter_mut().for_each(|element| *element = self.save(element.take()));
            return value;
        }
        let targets = self.points_to(&value);
        let saved = self.declare(name, value.ty.clone(), Some(value));
        self.fix(&saved);
        self.set_points_to(&saved, targets);
        self.frame.expressions.last_saved = saved.as_local();
        saved
    }

    /// Undoes `save` where nothing came after it, for a value that will be used at once.
    pub fn unsaved(&mut self, value: ir::Expr) -> Result<ir::Expr, ir::Expr> {
        if let ExprKind::Local(id) = value.kind
            && self.frame.expressions.last_saved == Some(id)
            && let Some(StmtKind::Declare(variables)) =
                self.frame.statements.last_mut().map(|last| &mut last.kind)
            && let [(declared, saved)] = &mut variables[..]
            && let Some(saved) = saved.take_if(|_| *declared == id)
        {
            self.frame.statements.pop();
            return Ok(saved);
        }
        Err(value)
    }

    /// Declares a variable with its value, in place of any that only held that value.
    pub fn declare_with(&mut self, id: ir::LocalId, value: ir::Expr) {
        let value = self.unsaved(value);
        let stands_alone = value.is_ok();
        let value = value.unwrap_or_else(|value| value).cast(self.frame.locals[id].ty.clone());
        self.emit(StmtKind::Declare(vec![(id, Some(value))]));
        // A call that may stop the thread must join no other declaration, and no loop's header.
        if stands_alone {
            self.emit(StmtKind::Empty);
        }
    }

    /// Notes that nothing will change a variable of ours again.
    pub fn fix(&mut self, variable: &ir::Expr) {
        if let ExprKind::Local(id) = variable.kind {
            self.frame.expressions.fixed.insert(id);
        }
    }

    /// Finds an object now, and gives an lvalue for it that may be used at any time.
    pub fn stabilise(&mut self, place: ir::Expr) -> ir::Expr {
        if self.is_stable_place(&place) {
            return place;
        }
        let pointer = self.address_of(place);
        build::folded_dereference(self.save_as("target", pointer))
    }

    /// Emits an lvalue that can be evaluated again, also after a store to it.
    pub fn repeatable(&mut self, place: Operand) -> ir::Expr {
        let may_move = place.effects.reads & (MEMORY | self.objects_of(&place.expr)) != 0;
        self.emit_all(place.before);
        if place.effects.writes != 0 || may_move { self.stabilise(place.expr) } else { place.expr }
    }

    fn is_stable(&self, value: &ir::Expr) -> bool {
        use ExprKind::*;
        match &value.kind {
            Integer(..) | Float(..) | Null | Constant(_) | SizeOf(_) | WorkItem(..) => true,
            Local(id) => self.frame.expressions.fixed.contains(id),
            AddressOf(place) | Decay(place) => self.is_stable_place(place),
            Cast { operand, .. } | Unary(_, operand) => self.is_stable(operand),
            Composite(elements) => elements.iter().all(|element| self.is_stable(element)),
            _ => false,
        }
    }

    fn is_stable_place(&self, place: &ir::Expr) -> bool {
        match &place.kind {
            ExprKind::Member(object, _) => self.is_stable_place(object),
            ExprKind::Dereference(pointer) => self.is_stable(pointer),
            ExprKind::Index(pointer, index) => self.is_stable(pointer) && self.is_stable(index),
            _ => true,
        }
    }

    /// The objects that an lvalue may be part of.
    pub(super) fn objects_of(&self, place: &ir::Expr) -> Locations {
        match &place.kind {
            ExprKind::Local(id) if self.frame.expressions.fixed.contains(id) => 0,
            ExprKind::Local(id) if self.frame.expressions.unaliased.contains(id) => {
                1 << (id.into_raw().into_u32() % 127)
            }
            ExprKind::Member(object, _) => self.objects_of(object),
            ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer) => self.points_to(pointer),
            _ => MEMORY,
        }
    }

    /// The objects that a pointer may lead to. Lowering takes addresses that the author did not.
    pub(super) fn points_to(&self, pointer: &ir::Expr) -> Locations {
        match &pointer.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.objects_of(place),
            ExprKind::Cast { operand, .. } | ExprKind::Binary(_, operand, _) => {
                self.points_to(operand)
            }
            ExprKind::Conditional(_, a, b) => self.points_to(a) | self.points_to(b),
            ExprKind::Local(id) => {
                self.frame.expressions.points_to.get(id).copied().unwrap_or(MEMORY)
            }
            _ => MEMORY,
        }
    }

    /// Notes where a pointer variable of ours may lead.
    pub(super) fn set_points_to(&mut self, variable: &ir::Expr, targets: Locations) {
        if let ExprKind::Local(id) = variable.kind {
            self.frame.expressions.points_to.insert(id, targets);
        }
    }

    pub fn note_effects(&mut self, effects: Footprint) {
        self.frame.expressions.effects |= effects;
    }

    /// Notes that no pointer of the author's reaches a variable.
    pub fn note_unaliased(&mut self, variable: ir::LocalId) {
        self.frame.expressions.unaliased.insert(variable);
    }

    pub fn note_read(&mut self, place: &ir::Expr) {
        self.frame.expressions.effects.reads |= self.objects_of(place);
    }

    pub(super) fn note_store(&mut self, place: &ir::Expr) {
        let objects = self.objects_of(place);
        self.note_effects(Footprint { reads: 0, writes: objects, stores: objects });
    }

    /// Emits as much of an expression as has effects.
    pub fn discard(&mut self, mut expr: ir::Expr) {
        use ExprKind::*;
        match expr.kind {
            _ if !ir::has_effects(&expr) => {}
            Cast { operand, .. }
            | Dereference(operand)
            | AddressOf(operand)
            | Member(operand, _) => {
                self.discard(*operand);
            }
            Composite(_) => expr.each_operand_mut(&mut |element| self.discard(element.take())),
            _ => self.emit(StmtKind::Expr(expr)),
        }
    }
}
