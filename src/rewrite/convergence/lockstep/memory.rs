//! Which lvalues may be `volatile` shared or global memory, before address spaces are inferred.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Expr, ExprKind, FunctionId, Global, LocalId, Loop, Module, Stmt, StmtKind, Storage, Type,
};
use crate::marks::{Atomic, Intrinsic};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Shared,
    Global,
}

impl Memory {
    pub fn holds(self, global: &Global) -> bool {
        match self {
            Self::Shared => matches!(global.storage, Storage::Shared | Storage::ExternShared),
            Self::Global => matches!(global.storage, Storage::Device | Storage::Managed),
        }
    }

    /// Each function's pointers, and arrays of them, that may lead here.
    pub fn find_pointers(
        self,
        module: &Module,
        order: &[FunctionId],
    ) -> FxHashMap<FunctionId, FxHashSet<LocalId>> {
        let mut found = FxHashMap::<_, FxHashSet<_>>::default();
        for &id in order.iter().rev() {
            let function = &module.functions[id];
            let mut pointers = found.remove(&id).unwrap_or_default();
            if self == Self::Global && function.kernel.is_some() {
                pointers.extend(&function.parameters);
            }
            loop {
                let (known, mut copies) = (pointers.len(), Vec::new());
                let view = View { module, memory: self, pointers: &pointers };
                function.body.walk_statements(&mut |it| view.find_copies(it, &mut copies));
                pointers.extend(copies);
                if pointers.len() == known {
                    break;
                }
            }
            let view = View { module, memory: self, pointers: &pointers };
            function.body.walk_expressions(&mut |expr| {
                let ExprKind::Call(callee, arguments) = &expr.kind else { return };
                let given = module.functions[*callee].parameters.iter().zip(arguments);
                let given = given.filter(|(_, argument)| view.may_point_to(argument));
                found.entry(*callee).or_default().extend(given.map(|(parameter, _)| parameter));
            });
            found.insert(id, pointers);
        }
        found
    }
}

/// One kind of memory, as one function sees it.
pub struct View<'m> {
    pub module: &'m Module,
    pub memory: Memory,
    pub pointers: &'m FxHashSet<LocalId>,
}

impl View<'_> {
    fn find_copies(&self, statement: &Stmt, copies: &mut Vec<LocalId>) {
        let mut copy = |id: Option<LocalId>, value: &Expr| {
            copies.extend(id.filter(|_| self.may_point_to(value)));
        };
        if let StmtKind::Declare(variables) = &statement.kind {
            for (id, value) in variables {
                value.iter().for_each(|value| copy(Some(*id), value));
            }
        }
        statement.each_expression(&mut |expr| {
            expr.walk(&mut |part| {
                if let ExprKind::Assign(None, target, value) = &part.kind {
                    copy(target.underlying_local(), value);
                }
            });
        });
    }

    fn may_point_to(&self, pointer: &Expr) -> bool {
        match &pointer.kind {
            ExprKind::Composite(parts) => parts.iter().any(|part| self.may_point_to(part)),
            _ if pointer.ty.as_pointer().is_none() => false,
            ExprKind::Local(id) => self.pointers.contains(id),
            ExprKind::Global(id) => self.memory.holds(&self.module.globals[*id]),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.may_hold(place),
            ExprKind::Call(..) | ExprKind::Member(..) | ExprKind::Dereference(_) => true,
            _ => {
                let mut any = false;
                pointer.each_operand(&mut |operand| any = any || self.may_point_to(operand));
                any
            }
        }
    }

    fn may_hold(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(id) => self.memory.holds(&self.module.globals[*id]),
            // An array of pointers stands for what they lead to.
            ExprKind::Local(id) => {
                matches!(place.ty, Type::Array(..)) && self.pointers.contains(id)
            }
            ExprKind::Member(whole, _) => self.may_hold(whole),
            ExprKind::Dereference(pointer) | ExprKind::Index(pointer, _) => {
                self.may_point_to(pointer)
            }
            _ => false,
        }
    }

    /// Whether this is a `volatile` scalar in this memory.
    pub fn is_polled(&self, place: &Expr) -> bool {
        place.ty.as_scalar().is_some() && self.module.is_volatile(place) && self.may_hold(place)
    }

    /// The read that a loop repeats, if the loop does nothing else that could end it.
    pub fn spin_wait(&self, repeat: &Loop) -> Option<Span> {
        let (mut poll, mut makes_progress) = (None, false);
        let mut note = |expr: &Expr| match &expr.kind {
            ExprKind::Builtin(id, arguments) => {
                let marks = &self.module.builtins[*id].marks;
                let reads_only = matches!(
                    (marks.atomic(), &arguments[..]),
                    (Some(Atomic::Add | Atomic::Or), [_, value]) if is_zero(value)
                );
                if reads_only && self.may_point_to(&arguments[0]) {
                    poll = Some(expr.span);
                } else {
                    let only_waits =
                        matches!(marks.intrinsic, Some(Intrinsic::Sleep | Intrinsic::Fence(_)));
                    makes_progress |= !marks.is_pure && !only_waits;
                }
            }
            ExprKind::Assign(None, target, value) if target.local_under_members().is_some() => {
                makes_progress |= reads_assigned_variable(value, target);
            }
            ExprKind::Assign(..) | ExprKind::Step { .. } | ExprKind::Call(..) => {
                makes_progress = true;
            }
            _ if self.is_polled(expr) => poll = Some(expr.span),
            _ => {}
        };
        [&repeat.condition, &repeat.step].into_iter().flatten().for_each(|it| it.walk(&mut note));
        repeat.body.walk_expressions(&mut note);
        poll.filter(|_| !makes_progress)
    }
}

fn is_zero(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } => is_zero(operand),
        kind => matches!(kind, ExprKind::Integer(0, _)),
    }
}

/// Whether a variable's new value may come from an old one, as in following a list. Only an
/// assignment that reads no variable but pointers, or reads at a constant place, does not.
fn reads_assigned_variable(value: &Expr, target: &Expr) -> bool {
    let mut reads = false;
    value.walk(&mut |part| {
        if let ExprKind::Local(id) = part.kind {
            reads |= part.ty.as_pointer().is_none() || target.local_under_members() == Some(id);
        }
    });
    reads
}
