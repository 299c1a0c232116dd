//! Where a spin lock is held, going by the order of the text. Zero stands for a free lock.

use rustc_hash::{FxHashMap, FxHashSet};

use super::waits::{Poll, Waits, atomic};
use crate::ir::{Block, Expr, ExprKind, FunctionId, Module, StmtKind};
use crate::marks::Atomic::{CompareAndSwap, Exchange};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Nobody,
    /// Whichever thread is here.
    Each,
    /// Those that took a branch, as when one thread locks for its whole block.
    Some,
}

#[derive(Default)]
pub struct Locks {
    /// Who holds a lock after a call, for the functions that take or release one.
    after_call: FxHashMap<FunctionId, Holder>,
    /// The expressions at which a lock may be held.
    pub held: FxHashSet<Span>,
    /// Those that one thread at a time evaluates, up to a release in the same function.
    pub exclusive: FxHashSet<Span>,
}

impl Locks {
    /// `order` has callees before their callers.
    pub fn find(module: &Module, order: &[FunctionId], waits: &Waits) -> Self {
        let mut locks = Self::default();
        let spins = |id| waits.loops[id].iter().any(|(poll, _)| *poll == Poll::Swap);
        if !order.iter().any(spins) {
            return locks;
        }
        for id in order {
            let (spins, section) = (spins(id), Vec::new());
            let mut walker = Walker { module, locks: &mut locks, spins, holder: None, section };
            walker.block(&module.functions[*id].body);
            let holder = walker.holder;
            locks.after_call.extend(holder.map(|holder| (*id, holder)));
        }
        locks
    }
}

struct Walker<'a> {
    module: &'a Module,
    locks: &'a mut Locks,
    /// Whether the function has a loop that may take a lock.
    spins: bool,
    holder: Option<Holder>,
    /// What has been evaluated alone since the lock was taken.
    section: Vec<Span>,
}

impl Walker<'_> {
    fn block(&mut self, block: &Block) {
        for statement in &block.statements {
            statement.each_expression(&mut |whole| whole.walk(&mut |it| self.expression(it)));
            match &statement.kind {
                StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.block(body),
                StmtKind::Loop(repeat) => self.block(&repeat.body),
                StmtKind::If { then, otherwise, .. } => {
                    for side in [then].into_iter().chain(otherwise) {
                        let before = self.holder;
                        self.block(side);
                        if self.holder == Some(Holder::Each) && before != self.holder {
                            self.holder = Some(Holder::Some);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        if let Some(holder @ (Holder::Each | Holder::Some)) = self.holder {
            self.locks.held.insert(expr.span);
            self.section.extend((holder == Holder::Each).then_some(expr.span));
        }
        self.holder = self.holder_after(expr).or(self.holder);
        if self.holder == Some(Holder::Nobody) {
            self.locks.exclusive.extend(self.section.drain(..));
        }
    }

    /// Who holds a lock after this operation, if it takes or releases one.
    fn holder_after(&self, expr: &Expr) -> Option<Holder> {
        let is_zero = |value| self.module.literal_value(value) == Some(0);
        match (atomic(self.module, expr), &expr.kind) {
            (Some((CompareAndSwap | Exchange, [.., value])), _) if is_zero(value) => {
                Some(Holder::Nobody)
            }
            (Some((CompareAndSwap, [_, free, _])), _) if self.spins && is_zero(free) => {
                Some(Holder::Each)
            }
            (Some((Exchange, _)), _) if self.spins => Some(Holder::Each),
            (_, ExprKind::Call(callee, _)) => self.locks.after_call.get(callee).copied(),
            (_, ExprKind::Assign(None, target, value)) if is_zero(value) => {
                let is_element = matches!(&target.kind, ExprKind::Index(_, index)
                    if self.module.literal_value(index).is_none());
                (self.module.is_volatile(target) && !is_element).then_some(Holder::Nobody)
            }
            _ => None,
        }
    }
}
