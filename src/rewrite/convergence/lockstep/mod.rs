//! Code that counts on how a block's threads are scheduled.
//!
//! Old CUDA lets the lanes of a warp talk through `volatile` memory with no barrier, as in
//! `s[t] += s[t + 16]; s[t] += s[t + 8];`. All lanes load before any stores, and all store before
//! any goes on. Warp barriers around each such store say the same.
//!
//! Memory is also made `volatile` for locks and for messages between blocks. A barrier inside a lock
//! would hang, so the stores there get none, nor do any global stores of a kernel that spins.
//!
//! A thread that spins until another writes may wait for ever, since a device can run work-items
//! one after another from barrier to barrier. That gets a warning, or an error where it is certain.

mod fences;
mod locks;
mod memory;
mod waits;

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Code, Problem};
use crate::ir::{BuiltinId, Expr, ExprKind, FunctionId, LocalId, Module, StmtKind};
use crate::marks::{Collective, Group};
use crate::source::Span;
use locks::Locks;
use memory::{Memory, View};
use waits::{Poll, Waits};

type Problems = Vec<(FunctionId, Problem)>;

/// Adds the barriers and reports the spin-waits. `order` has callees before their callers.
pub fn run(module: &mut Module, order: &[FunctionId], barrier: BuiltinId, problems: &mut Problems) {
    let has_shared = module.globals.values().any(|global| Memory::Shared.holds(global));
    let memories = has_shared.then_some(Memory::Shared).into_iter().chain([Memory::Global]);
    let waits = Waits::find(module, order);
    let locks = Locks::find(module, order, &waits);
    let mut all_uses: Vec<_> =
        memories.map(|it| VolatileUses::of(module, order, it, problems)).collect();
    if let Some(global) = all_uses.last_mut() {
        global.exempt_spinning_kernels(module, &waits, &locks, problems);
    }
    for &id in order {
        if !all_uses.iter().any(|uses| uses.fenced.contains(&id)) {
            continue;
        }
        let mut function = mem::take(&mut module.functions[id]);
        let fencing = all_uses.iter().filter(|uses| uses.fenced.contains(&id));
        let views: Vec<_> = fencing.map(|uses| uses.view(module, id)).collect();
        fences::add(&mut function, &views, &locks.exclusive, barrier);
        module.functions[id] = function;
    }
    if waits.loops.values().any(|loops| !loops.is_empty()) {
        warn_of_hangs(module, order, &waits, &locks, problems);
    }
}

/// Warns of the loops that wait, unless they are refused, and of warp operations inside locks.
fn warn_of_hangs(
    module: &Module,
    order: &[FunctionId],
    waits: &Waits,
    locks: &Locks,
    problems: &mut Problems,
) {
    let refusals = problems.iter().filter(|(_, problem)| problem.code == Code::Divergence);
    let refused: FxHashSet<_> = refusals.map(|(id, _)| *id).collect();
    let mut with_warp_operations = FxHashSet::default();
    for &id in order {
        let waiting = waits.loops[&id].iter().filter(|(poll, _)| *poll == Poll::Wait);
        for (_, span) in waiting.filter(|_| !refused.contains(&id)) {
            let message = "this loop waits for another thread, which OpenCL need not run meanwhile";
            let help =
                "meet at `__syncthreads()` within a block, and end the kernel between blocks";
            problems.push((id, Problem::new(Code::Portability, *span, message).help(help)));
        }

        let (mut has_operations, mut is_in_lock, mut place) = (false, false, Span::default());
        module.functions[id].body.walk_expressions(&mut |expr| {
            // A store's fence has no place of its own.
            place = if expr.span == Span::default() { place } else { expr.span };
            let is_operation = match expr.kind {
                ExprKind::Builtin(id, _) => {
                    module.builtins[id].marks.collective().map(Collective::group)
                        == Some(Group::Warp)
                }
                ExprKind::Call(callee, _) => with_warp_operations.contains(&callee),
                _ => false,
            };
            has_operations |= is_operation;
            if is_operation && locks.held.contains(&place) && !mem::replace(&mut is_in_lock, true) {
                let message = "this makes the whole block wait while a lock is held, so it hangs \
                               if another thread of the block wants that lock";
                let help = "release the lock before any warp operation";
                problems.push((id, Problem::new(Code::Portability, place, message).help(help)));
            }
        });
        with_warp_operations.extend(has_operations.then_some(id));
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
    fn of(module: &Module, order: &[FunctionId], memory: Memory, problems: &mut Problems) -> Self {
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
        if memory == Memory::Shared {
            uses.refuse_spin_waits(module, order, problems);
        }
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

    fn refuse_spin_waits(&self, module: &Module, order: &[FunctionId], problems: &mut Problems) {
        let message = "this loop waits for another thread of the block to write shared memory";
        let help = "have the writer and the reader meet at `__syncthreads()` or `__syncwarp()`";
        for &id in order {
            module.functions[id].body.walk_statements(&mut |statement| {
                if let StmtKind::Loop(repeat) = &statement.kind
                    && let Some(span) = self.view(module, id).spin_wait(repeat)
                {
                    problems.push((id, Problem::new(Code::Divergence, span, message).help(help)));
                }
            });
        }
    }

    /// Leaves unfenced the kernels that spin, with all that they call, since their locks may be of a
    /// kind that we cannot follow. Warns of the first store in each function that may need fences.
    fn exempt_spinning_kernels(
        &mut self,
        module: &Module,
        waits: &Waits,
        locks: &Locks,
        problems: &mut Problems,
    ) {
        let kernels: Vec<_> =
            module.roots.iter().copied().filter(|id| self.fenced.contains(id)).collect();
        let mut spinning = FxHashSet::default();
        for id in module.callee_first(&kernels) {
            let callees = module.functions[id].callees();
            if !waits.loops[&id].is_empty() || callees.iter().any(|it| spinning.contains(it)) {
                spinning.insert(id);
            }
        }
        let message = "this store to `volatile` global memory is not made in lock step with the \
                       warp's other lanes, since a kernel that makes it also locks or waits";
        let help = "if lanes read each other's values, put `__syncwarp()` between loads and stores";
        let kernels: Vec<_> = kernels.iter().copied().filter(|id| spinning.contains(id)).collect();
        for id in module.callee_first(&kernels) {
            self.fenced.remove(&id);
            let (view, mut first) = (self.view(module, id), None);
            module.functions[id].body.walk_expressions(&mut |expr| {
                if let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &expr.kind {
                    let is_locked = locks.exclusive.contains(&expr.span);
                    first = first.or((view.is_polled(target) && !is_locked).then_some(expr.span));
                }
            });
            let warning = first.map(|span| Problem::new(Code::Portability, span, message));
            problems.extend(warning.map(|warning| (id, warning.help(help))));
        }
    }
}
