//! Expressions for their value, and for their effects alone.

use super::order::{Footprint, MEMORY, Operand};
use crate::ir::{self, BinaryOp, StmtKind, build};
use crate::lower::Lowerer;
use crate::lower::walk::{Node, is_glvalue};
use crate::sema::checked::tree::{Expr, ExprKind, Stmt};
use crate::sema::checked::types::Type;

impl<'p> Lowerer<'p> {
    /// The value of a prvalue, or of the object that a glvalue names.
    pub fn value(&mut self, expr: &'p Expr) -> ir::Expr {
        let value = if is_glvalue(expr) {
            self.read(expr)
        } else if let Some(named) = self.macro_use(expr) {
            named
        } else if self.needs_place(expr) {
            let ty = self.ty(expr.ty);
            let object = self.declare("temp", ty, None);
            self.initialise(object.clone(), expr);
            object
        } else {
            self.computed(expr)
        };
        ir::Expr { span: self.span(expr.at), ..value }
    }

    pub fn value_operand(&mut self, expr: &'p Expr) -> Operand {
        self.operand(|this| this.value(expr))
    }

    /// What initialises something: an address for a reference, and otherwise a value.
    pub fn bound(&mut self, expr: &'p Expr) -> ir::Expr {
        if is_glvalue(expr) { self.address(expr) } else { self.value(expr) }
    }

    /// The value of a prvalue that need not be built in place.
    pub fn computed(&mut self, expr: &'p Expr) -> ir::Expr {
        use ExprKind::*;
        let ty = self.ty(expr.ty);
        let kind = match &expr.kind {
            Integer(value) => {
                let argument = self.template_argument(expr, *value);
                ir::ExprKind::Integer(*value, argument.unwrap_or(self.notation(expr, *value)))
            }
            Float(value) => ir::ExprKind::Float(*value, self.digits(expr, *value)),
            Null | Zero | Indeterminate => return build::zero(ty),
            Enumerator(id, index) => return self.enumerator(*id, *index).cast(ty),
            SizeOf(of) => match self.ty(self.program.types.referent(*of).unwrap_or(*of)) {
                ir::Type::Void => return ir::Expr::integer(1, ty),
                of => ir::ExprKind::SizeOf(of),
            },
            This => {
                let Some(object) = self.frame.object.clone() else { return build::zero(ty) };
                return self.address_of(object).cast(ty);
            }
            AddressOf(object) => return self.address(object).cast(ty),
            Load(object) if self.is_array(expr.ty) => return self.characters(object, ty),
            Load(object) => return self.read(object).cast(ty),
            Decay(array) => {
                let array = self.place(array);
                return self.decay(array).cast(ty);
            }
            Convert { operand, is_explicit, is_hierarchy } => {
                return self.convert(operand, expr.ty, *is_explicit, *is_hierarchy);
            }
            Unary(op, operand) => ir::ExprKind::Unary(*op, Box::new(self.value(operand))),
            Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                return self.short_circuit(*op, left, right);
            }
            Binary(op, left, right) => {
                let is_sequenced = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                let (left, right) = (self.value_operand(left), self.value_operand(right));
                let [left, right] = self.pair(left, right, is_sequenced);
                ir::ExprKind::Binary(*op, Box::new(left), Box::new(right))
            }
            Conditional(condition, then, otherwise) => {
                return self.choose(condition, [then, otherwise], Self::value);
            }
            Comma(first, second) => return self.comma(first, second),
            Assign(..) | Compound { .. } | Step { .. } => return self.assigned_value(expr),
            Call { .. } | CallPointer(..) | Construct { .. } => return self.call(expr, None),
            Aggregate { elements, filler } => {
                return self.composite(expr.ty, elements, filler.as_deref());
            }
            Union(field, value) => return self.union(expr.ty, *field, value),
            Emplace(pointer, value) => return self.emplace(pointer, value).cast(ty),
            Statements(statements, Some(value)) => {
                let result = self.declare("result", ty, None);
                self.statement_expression(statements, |this| {
                    this.initialise(result.clone(), value)
                });
                return result;
            }
            Statements(_, None) | Destroy(_) => {
                self.effect(expr);
                return build::zero(ty);
            }
            String(_)
            | Local(_)
            | Global(_)
            | Function(_)
            | Field(..)
            | Base(..)
            | Derived(..)
            | Dereference(_)
            | Index(..)
            | Initialised
            | Materialize { .. } => return self.read(expr),
        };
        ir::Expr::new(kind, ty, self.span(expr.at))
    }

    /// The value of the object that a glvalue names, without its address where that can be avoided.
    fn read(&mut self, expr: &'p Expr) -> ir::Expr {
        use ExprKind::*;
        if let Some(known) = self.known_value(expr) {
            return known;
        }
        if self.is_bit_field(expr)
            && let Some((object, pieces)) = self.bit_field_operand(expr)
        {
            let object = if pieces.len() > 1 {
                self.repeatable(object)
            } else {
                self.emit_operand(object, false)
            };
            self.note_read(&object);
            let ty = self.ty(expr.ty);
            return self.bit_field(&object, &pieces, ty).read();
        }
        if let Some(part) = self.part_of_value(expr) {
            return part;
        }
        match &expr.kind {
            _ if self.is_array(expr.ty) => {}
            Convert { operand, .. } if operand.ty.is(expr.ty) && !expr.ty.is_volatile => {
                return self.read(operand);
            }
            Conditional(condition, then, otherwise) => {
                return self.choose(condition, [then, otherwise], Self::value);
            }
            Comma(first, second) => return self.comma(first, second),
            Assign(..) | Compound { .. } | Step { .. } => return self.assigned_value(expr),
            _ => {}
        }
        let place = self.place(expr);
        self.note_read(&place);
        if expr.ty.is_volatile {
            self.frame.expressions.effects.writes |= MEMORY;
        }
        place
    }

    /// A temporary, or a field of one, that is only read needs no variable.
    fn part_of_value(&mut self, expr: &'p Expr) -> Option<ir::Expr> {
        match &expr.kind {
            _ if self.is_array(expr.ty) || self.is_immovable(expr.ty) => None,
            ExprKind::Materialize { value, is_extended: false } => Some(self.value(value)),
            ExprKind::Field(object, index) => {
                let class = self.program.types.class(object.ty)?;
                let is_reference = self.is_reference(self.program.classes[class].fields[*index].ty);
                let member = self.member_index(class, *index).filter(|_| !is_reference)?;
                let mut object = self.part_of_value(object)?;
                if !ir::has_effects(&object)
                    && let ir::ExprKind::Composite(members) = &mut object.kind
                    && member < members.len()
                {
                    return Some(members.swap_remove(member));
                }
                Some(self.member(object, member))
            }
            _ => None,
        }
    }

    fn convert(
        &mut self,
        operand: &'p Expr,
        to: Type,
        is_explicit: bool,
        is_hierarchy: bool,
    ) -> ir::Expr {
        let ty = self.ty(to);
        if operand.ty.is(Type::NULL_PTR) || to.is(Type::VOID) {
            self.effect(operand);
            return build::zero(ty);
        }
        // An enumerator's constant is an `int` already, whatever its enumeration is built on.
        let value = match operand.kind {
            ExprKind::Enumerator(id, index) => self.enumerator(id, index),
            _ => self.value(operand),
        };
        if is_hierarchy {
            return self.along_hierarchy(value, operand.ty, to);
        }
        if let Some(literal) = super::literals::converted(&value, &ty) {
            return literal;
        }
        if is_explicit { build::explicit_cast(value, ty) } else { value.cast(ty) }
    }

    /// `?:`, which becomes an `if` when a side needs statements.
    pub(super) fn choose(
        &mut self,
        condition: &'p Expr,
        sides: [&'p Expr; 2],
        lower: fn(&mut Self, &'p Expr) -> ir::Expr,
    ) -> ir::Expr {
        let condition = self.value(condition);
        let [(mut first, then), (mut second, otherwise)] =
            sides.map(|side| self.conditional_operand(|this| lower(this, side)));
        if first.is_empty() && second.is_empty() {
            return build::conditional(condition, then, otherwise);
        }
        let chosen = self.declare("chosen", then.ty.clone(), None);
        self.set_points_to(&chosen, self.points_to(&then) | self.points_to(&otherwise));
        first.push(chosen.clone().assign(then).into_statement());
        second.push(chosen.clone().assign(otherwise.cast(chosen.ty.clone())).into_statement());
        self.emit(build::folded_if(condition, first, second));
        self.fix(&chosen);
        chosen
    }

    fn short_circuit(&mut self, op: BinaryOp, left: &'p Expr, right: &'p Expr) -> ir::Expr {
        let left = self.value(left);
        let (mut statements, right) = self.conditional_operand(|this| this.value(right));
        if statements.is_empty() {
            return left.binary(op, right);
        }
        let holds = self.declare("holds", ir::Type::BOOL, Some(left));
        statements.push(holds.clone().assign(right).into_statement());
        let goes_on =
            if op == BinaryOp::And { holds.clone() } else { build::folded_not(holds.clone()) };
        self.emit(build::folded_if(goes_on, statements, Vec::new()));
        self.fix(&holds);
        holds
    }

    fn comma(&mut self, first: &'p Expr, second: &'p Expr) -> ir::Expr {
        let (first, ()) = self.capture(|this| this.effect(first));
        let (before, second) = self.capture(|this| this.value(second));
        let joined = if before.is_empty() { build::as_expression(first) } else { Err(first) };
        match joined {
            Ok(first) => build::comma(first, second),
            Err(first) => {
                self.emit_all(first);
                self.emit_all(before);
                second
            }
        }
    }

    /// GNU's `({ … })`, of which `finish` lowers the last expression.
    pub fn statement_expression(&mut self, statements: &'p [Stmt], finish: impl FnOnce(&mut Self)) {
        self.note_effects(Footprint::ALL);
        let end = statements.last().map_or(0, |last| last.at.end + 1);
        let block = self.scoped(end, |this| {
            statements.iter().for_each(|statement| this.statement(statement));
            this.full_expression(finish);
        });
        self.emit(StmtKind::Block(block.into()));
    }

    /// Evaluates an expression whose value is dropped.
    pub fn effect(&mut self, expr: &'p Expr) {
        use ExprKind::*;
        match &expr.kind {
            Assign(..) | Compound { .. } | Step { .. } => self.assign(expr),
            Conditional(condition, then, otherwise) => {
                self.effects_if(condition, Some(then), Some(otherwise));
            }
            Binary(BinaryOp::And, left, right) => self.effects_if(left, Some(right), None),
            Binary(BinaryOp::Or, left, right) => self.effects_if(left, None, Some(right)),
            Statements(statements, value) => self.statement_expression(statements, |this| {
                value.iter().for_each(|value| this.effect(value));
            }),
            Destroy(object) => {
                let place = self.operand(|this| this.place(object));
                let place = self.emit_operand(place, false);
                if self.needs_destruction(object.ty) {
                    let place = self.stabilise(place);
                    self.destroy(place, object.ty);
                } else {
                    self.discard(place);
                }
            }
            Emplace(pointer, value) => drop(self.emplace(pointer, value)),
            Materialize { value, is_extended: false } => self.effect(value),
            Materialize { .. } => drop(self.place(expr)),
            Call { .. } | CallPointer(..) | Construct { .. } | Aggregate { .. } | Union(..) => {
                if !is_glvalue(expr) && (self.needs_place(expr) || self.needs_destruction(expr.ty))
                {
                    self.temporary(expr, false);
                } else {
                    let value =
                        if is_glvalue(expr) { self.call(expr, None) } else { self.computed(expr) };
                    self.discard(value);
                }
            }
            _ => Node::Expr(expr).each_part(&mut |part| {
                if let Node::Expr(operand) = part {
                    self.effect(operand);
                }
            }),
        }
    }

    fn effects_if(
        &mut self,
        condition: &'p Expr,
        then: Option<&'p Expr>,
        otherwise: Option<&'p Expr>,
    ) {
        let condition = self.value(condition);
        let [then, otherwise] = [then, otherwise].map(|side| {
            self.conditional_operand(|this| side.into_iter().for_each(|side| this.effect(side))).0
        });
        if then.is_empty() && otherwise.is_empty() {
            self.discard(condition);
        } else {
            self.emit(build::folded_if(condition, then, otherwise));
        }
    }
}
