//! Escape analysis: which variables may change through a pointer.
//!
//! C++ takes addresses freely: every reference and every `this` is one. A variable whose address is
//! only ever read through, here and in callees, can still be followed by the uniformity analysis.

use rustc_hash::FxHashSet;

use super::module_info::ModuleInfo;
use crate::ir::{Expr, ExprKind, Function, LocalId, StmtKind, Type};

#[derive(Default)]
pub struct Escapes {
    /// The variables that may be written through a pointer.
    pub escaped: FxHashSet<LocalId>,
    /// The pointers that may be written through, or kept where we cannot follow them.
    pub captured: FxHashSet<LocalId>,
}

pub fn find(info: &ModuleInfo, function: &Function) -> Escapes {
    let mut finder = Finder { info, found: Escapes::default() };
    function.body.walk_statements(&mut |statement| match &statement.kind {
        // The caller decides what becomes of a pointer that is returned.
        StmtKind::Return(Some(value)) => finder.value(value, value.ty.as_pointer().is_none()),
        StmtKind::Declare(_) => statement.each_expression(&mut |value| finder.value(value, true)),
        StmtKind::Asm(asm) => {
            asm.outputs.iter().for_each(|(_, target)| finder.write(target));
            asm.inputs.iter().for_each(|(_, value)| finder.value(value, true));
        }
        _ => statement.each_expression(&mut |value| finder.value(value, false)),
    });
    finder.found
}

struct Finder<'p> {
    info: &'p ModuleInfo<'p>,
    found: Escapes,
}

impl Finder<'_> {
    /// `is_captured` says that the value, should it be a pointer, is written through or kept.
    fn value(&mut self, expr: &Expr, is_captured: bool) {
        let is_pointer = expr.ty.as_pointer().is_some();
        match &expr.kind {
            ExprKind::Local(id) if is_captured => {
                self.found.captured.insert(*id);
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.place(place, is_captured),
            ExprKind::Assign(_, target, value) => {
                self.write(target);
                self.found.captured.extend(target.local_under_members().filter(|_| is_captured));
                self.value(value, true);
            }
            ExprKind::Step { target, .. } => {
                self.write(target);
                self.found.captured.extend(target.local_under_members().filter(|_| is_captured));
            }
            ExprKind::Call(callee, arguments) => {
                let summary = self.info.summary(*callee);
                for (index, argument) in arguments.iter().enumerate() {
                    self.value(argument, summary.captures(index) || (is_captured && is_pointer));
                }
            }
            ExprKind::Builtin(id, _) => {
                let is_captured = is_pointer || !self.info.is_pure(*id);
                expr.each_operand(&mut |operand| self.value(operand, is_captured));
            }
            ExprKind::Composite(_) | ExprKind::Union(..) => {
                expr.each_operand(&mut |operand| self.value(operand, true));
            }
            ExprKind::Cast { operand, .. } if !is_pointer => {
                self.value(operand, expr.ty != Type::BOOL && expr.ty != Type::Void);
            }
            ExprKind::Dereference(_) | ExprKind::Index(..) => self.place(expr, false),
            _ => expr.each_operand(&mut |operand| self.value(operand, is_captured && is_pointer)),
        }
    }

    fn write(&mut self, target: &Expr) {
        if target.local_under_members().is_none() {
            self.place(target, true);
        }
    }

    /// `is_captured` says that the lvalue's address is written through or kept.
    fn place(&mut self, place: &Expr, is_captured: bool) {
        match &place.kind {
            ExprKind::Local(id) => {
                // Whoever reads a pointer through its address may go on to write through it.
                self.found.captured.insert(*id);
                self.found.escaped.extend(is_captured.then_some(*id));
            }
            ExprKind::Member(whole, _) => self.place(whole, is_captured),
            ExprKind::Dereference(pointer) => self.value(pointer, is_captured),
            ExprKind::Index(pointer, index) => {
                self.value(pointer, is_captured);
                self.value(index, false);
            }
            _ => self.value(place, true),
        }
    }
}
