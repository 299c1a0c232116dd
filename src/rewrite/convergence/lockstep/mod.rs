//! Spells out the barriers that old warp-synchronous code leaves unsaid.
//!
//! ```text
//! // Before              // After
//! s[t] += s[t + 16];     int loaded = s[t + 16];
//!                        cu2cl_syncwarp(0xffffffff);
//!                        s[t] += loaded;
//!                        cu2cl_syncwarp(0xffffffff);
//! ```
//!
//! Such code lets the lanes of a warp talk through `volatile` memory. All lanes load before any
//! stores, and all store before any goes on. The barriers wait only for the lanes that can come, so
//! they do no harm where memory is `volatile` for a lock.

mod fences;
mod memory;

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BuiltinId, Expr, ExprKind, FunctionId, LocalId, Module};
use memory::{Memory, View};

/// `order` has callees before their callers.
pub fn run(module: &mut Module, order: &[FunctionId], barrier: BuiltinId) {
    let is_store = |expr: &Expr| expr.assigned_place().is_some_and(|it| module.is_volatile(it));
    if !order.iter().any(|&id| module.functions[id].body.contains_expression(is_store)) {
        return;
    }
    let has_shared = module.globals.values().any(|global| Memory::Shared.holds(global));
    let memories = has_shared.then_some(Memory::Shared).into_iter().chain([Memory::Global]);
    let all_uses: Vec<_> = memories.map(|it| VolatileUses::of(module, order, it)).collect();
    for &id in order {
        if !all_uses.iter().any(|uses| uses.fenced.contains(&id)) {
            continue;
        }
        let mut function = mem::take(&mut module.functions[id]);
        let fencing = all_uses.iter().filter(|uses| uses.fenced.contains(&id));
        let views: Vec<_> = fencing.map(|uses| uses.view(module, id)).collect();
        fences::add(&mut function, &views, barrier);
        module.functions[id] = function;
    }
}

/// How a module uses the `volatile` parts of one kind of memory.
struct VolatileUses {
    memory: Memory,
    /// Each function's variables that may lead there.
    pointers: FxHashMap<FunctionId, FxHashSet<LocalId>>,
    /// The functions that read it, themselves or through callees.
    readers: FxHashSet<FunctionId>,
    /// The functions whose stores to it need barriers.
    fenced: FxHashSet<FunctionId>,
}

impl VolatileUses {
    fn of(module: &Module, order: &[FunctionId], memory: Memory) -> Self {
        let pointers = memory.find_pointers(module, order);
        let mut uses =
            Self { memory, pointers, readers: FxHashSet::default(), fenced: FxHashSet::default() };
        for &id in order {
            if uses.reads(module, id) {
                uses.readers.insert(id);
            }
        }
        let readers = module.roots.iter().copied().filter(|id| uses.readers.contains(id));
        let readers: Vec<_> = readers
            .filter(|&id| memory == Memory::Shared || module.functions[id].kernel.is_some())
            .collect();
        uses.fenced.extend(module.callee_first(&readers));
        uses
    }

    fn view<'s>(&'s self, module: &'s Module, id: FunctionId) -> View<'s> {
        View { module, memory: self.memory, pointers: &self.pointers[&id] }
    }

    fn is_read(&self, view: &View, expr: &Expr) -> bool {
        view.is_polled(expr)
            || matches!(expr.kind, ExprKind::Call(callee, _) if self.readers.contains(&callee))
    }

    fn reads(&self, module: &Module, id: FunctionId) -> bool {
        let view = self.view(module, id);
        let (mut accesses, mut plain_stores) = (0, 0);
        module.functions[id].body.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::Assign(None, target, _) => plain_stores += u32::from(view.is_polled(target)),
            _ => accesses += u32::from(self.is_read(&view, expr)),
        });
        accesses > plain_stores
    }
}
