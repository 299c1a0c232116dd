//! Which lvalues may be `volatile` shared or global memory, before address spaces are inferred.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Expr, ExprKind, Function, FunctionId, Global, LocalId, Module, StmtKind, Storage, Type,
    post_order,
};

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
            let pointers = self.with_copies(module, function, pointers);
            function.body.walk_expressions(&mut |expr| {
                let ExprKind::Call(callee, arguments) = &expr.kind else { return };
                let given = module.functions[*callee].parameters.iter().zip(arguments);
                let given = given.filter(|(_, argument)| {
                    self.is_reached_by(module, argument, &mut |id| pointers.contains(&id))
                });
                found.entry(*callee).or_default().extend(given.map(|(parameter, _)| parameter));
            });
            found.insert(id, pointers);
        }
        found
    }

    /// These variables of a function, and those that are given a value that may lead here.
    fn with_copies(
        self,
        module: &Module,
        function: &Function,
        mut known: FxHashSet<LocalId>,
    ) -> FxHashSet<LocalId> {
        let mut copies = FxHashMap::<_, Vec<_>>::default();
        let mut copy = |target: Option<LocalId>, value: &Expr| {
            let mut note_source = |source| {
                copies.entry(source).or_default().extend(target);
                false
            };
            known.extend(target.filter(|_| self.is_reached_by(module, value, &mut note_source)));
        };
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Declare(variables) = &statement.kind {
                for (id, value) in variables {
                    value.iter().for_each(|value| copy(Some(*id), value));
                }
            }
        });
        function.body.walk_expressions(&mut |expr| {
            if let ExprKind::Assign(None, target, value) = &expr.kind {
                copy(target.underlying_local(), value);
            }
        });
        post_order(known, |id| copies.remove(&id).unwrap_or_default()).into_iter().collect()
    }

    /// Whether a pointer may lead here. `leads_here` says that of a variable.
    fn is_reached_by(
        self,
        module: &Module,
        pointer: &Expr,
        leads_here: &mut impl FnMut(LocalId) -> bool,
    ) -> bool {
        match &pointer.kind {
            ExprKind::Composite(parts) => {
                parts.iter().any(|it| self.is_reached_by(module, it, leads_here))
            }
            _ if pointer.ty.as_pointer().is_none() => false,
            ExprKind::Local(id) => leads_here(*id),
            ExprKind::Global(id) => self.holds(&module.globals[*id]),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                self.may_hold(module, place, leads_here)
            }
            ExprKind::Call(..) | ExprKind::Member(..) | ExprKind::Dereference(_) => true,
            _ => {
                let mut any = false;
                pointer.each_operand(&mut |it| {
                    any = any || self.is_reached_by(module, it, leads_here)
                });
                any
            }
        }
    }

    fn may_hold(
        self,
        module: &Module,
        place: &Expr,
        leads_here: &mut impl FnMut(LocalId) -> bool,
    ) -> bool {
        match &place.kind {
            ExprKind::Global(id) => self.holds(&module.globals[*id]),
            // An array of pointers stands for what they lead to.
            ExprKind::Local(id) => matches!(place.ty, Type::Array(..)) && leads_here(*id),
            ExprKind::Member(whole, _) => self.may_hold(module, whole, leads_here),
            ExprKind::Dereference(pointer) | ExprKind::Index(pointer, _) => {
                self.is_reached_by(module, pointer, leads_here)
            }
            _ => false,
        }
    }
}

/// One kind of memory, as one function sees it.
pub struct View<'m> {
    pub module: &'m Module,
    pub memory: Memory,
    pub pointers: &'m FxHashSet<LocalId>,
}

impl View<'_> {
    /// Whether this is a `volatile` scalar in this memory.
    pub fn is_polled(&self, place: &Expr) -> bool {
        place.ty.as_scalar().is_some()
            && self.module.is_volatile(place)
            && self.memory.may_hold(self.module, place, &mut |id| self.pointers.contains(&id))
    }
}
