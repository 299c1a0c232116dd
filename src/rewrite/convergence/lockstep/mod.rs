//! Code that counts on how a block's threads are scheduled.
//!
//! Old CUDA lets the lanes of a warp talk through `volatile` memory with no barrier, as in
//! `s[t] += s[t + 16]; s[t] += s[t + 8];`. All lanes load before any stores, and all store before
//! any goes on. Warp barriers around each such store say the same.
//!
//! Global memory is also made `volatile` for locks and for messages between blocks. A barrier inside
//! a lock would hang, so the global stores of a kernel that shows signs of those are left alone.
//!
//! A thread that spins until another of its block writes may wait for ever, since a device can run
//! work-items one after another from barrier to barrier. That is refused.

mod fences;
mod memory;

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Code, Problem};
use crate::ir::{BuiltinId, Expr, ExprKind, FunctionId, LocalId, Module, StmtKind, post_order};
pub use memory::is_volatile;
use memory::{Memory, View};

type Problems = Vec<(FunctionId, Problem)>;

/// Adds the barriers and reports the spin-waits. `order` has callees before their callers.
pub fn run(module: &mut Module, order: &[FunctionId], barrier: BuiltinId, problems: &mut Problems) {
    let has_shared = module.globals.values().any(|global| Memory::Shared.holds(global));
    let memories = has_shared.then_some(Memory::Shared).into_iter().chain([Memory::Global]);
    let surveys: Vec<_> = memories.map(|it| Survey::of(module, order, it, problems)).collect();
    for &id in order {
        let mut function = mem::take(&mut module.functions[id]);
        let fencing = surveys.iter().filter(|survey| survey.fenced.contains(&id));
        let views: Vec<_> = fencing.map(|survey| survey.view(module, id)).collect();
        if !views.is_empty() {
            fences::add(&mut function, &views, barrier);
        }
        module.functions[id] = function;
    }
}

/// How a module uses the `volatile` parts of one kind of memory.
struct Survey {
    memory: Memory,
    /// Each function's variables that may lead there.
    pointers: FxHashMap<FunctionId, FxHashSet<LocalId>>,
    /// The functions that read it, themselves or through callees.
    readers: FxHashSet<FunctionId>,
    /// The functions whose stores to it need barriers.
    fenced: FxHashSet<FunctionId>,
}

impl Survey {
    fn of(module: &Module, order: &[FunctionId], memory: Memory, problems: &mut Problems) -> Self {
        let pointers = memory.find_pointers(module, order);
        let mut survey =
            Self { memory, pointers, readers: FxHashSet::default(), fenced: FxHashSet::default() };
        for &id in order {
            if survey.reads(module, id) {
                survey.readers.insert(id);
            }
        }
        let readers = module.roots.iter().copied().filter(|id| survey.readers.contains(id));
        let readers: Vec<_> = readers
            .filter(|&id| memory == Memory::Shared || module.functions[id].kernel.is_some())
            .collect();
        survey.fenced.extend(module.callee_first(&readers));
        match memory {
            Memory::Shared => survey.refuse_spin_waits(module, order, problems),
            Memory::Global => survey.spare_messages(module, &readers, problems),
        }
        survey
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

    /// Leaves unfenced the kernels that lock, wait or send messages, with all that they call, and
    /// warns of the stores there that look like lock step all the same.
    fn spare_messages(&mut self, module: &Module, kernels: &[FunctionId], problems: &mut Problems) {
        let mut messengers = FxHashSet::default();
        for id in module.callee_first(kernels) {
            let callees = module.functions[id].callees();
            if callees.iter().any(|it| messengers.contains(it)) || self.sends_or_waits(module, id) {
                messengers.insert(id);
            }
        }
        let message = "this store to `volatile` global memory is not made in lock step with the \
                       warp's other lanes, since the kernel also has a fence, a lock or a wait";
        let help = "if lanes read each other's values, put `__syncwarp()` between loads and stores";
        let kernels = kernels.iter().copied().filter(|id| messengers.contains(id));
        for id in post_order(kernels, |id| module.functions[id].callees()) {
            self.fenced.remove(&id);
            let (view, mut first) = (self.view(module, id), None);
            module.functions[id].body.walk_expressions(&mut |expr| {
                first = first.or(view.combines_elements(expr).then_some(expr.span));
            });
            let warning = first.map(|span| Problem::new(Code::Portability, span, message));
            problems.extend(warning.map(|warning| (id, warning.help(help))));
        }
    }

    fn sends_or_waits(&self, module: &Module, id: FunctionId) -> bool {
        let (body, view) = (&module.functions[id].body, self.view(module, id));
        let mut found = false;
        body.walk_expressions(&mut |expr| {
            let name = match expr.kind {
                ExprKind::Builtin(id, _) => &module.builtins[id].name,
                ExprKind::Call(id, _) => &module.functions[id].name,
                _ => return,
            };
            let signs = ["__threadfence", "atomicCAS", "atomicExch"];
            found |=
                signs.iter().any(|sign| name.starts_with(sign)) && name != "__threadfence_block";
        });
        body.walk_statements(&mut |statement| {
            let StmtKind::Loop(repeat) = &statement.kind else { return };
            found |= view.spin_wait(repeat).is_some();
            if let Some(condition) = &repeat.condition {
                condition.walk(&mut |part| found |= self.is_read(&view, part));
            }
        });
        found
    }
}
