//! Makes the threads of a kernel resumable, so that they can wait for one another in any way.
//!
//! ```text
//! // Before                 // After
//! kernel void k(int* p) {   void k_thread(int* p, cu2cl_scheduler* thread) {
//!     while (!poll(p)) {}       …
//!     p[threadIdx.x] = 1;       switch (state) {
//! }                             case 0: …
//!                               case 1: if (poll(p)) goto after_loop; … resume_at = 2; return;
//!                               case 2: state = 1; goto dispatch;
//!                               after_loop: p[thread->thread_index[0]] = 1;
//!                               }
//!                           }
//!                           kernel void k(int* p) {
//!                               do {
//!                                   while (cu2cl_next_thread(&scheduler)) k_thread(p, &scheduler);
//!                                   cu2cl_settle(&scheduler, …);
//!                               } while (…);
//!                           }
//! ```
//!
//! Each function that may wait becomes a state machine. Where it would wait, it tells the scheduler
//! of `support/resumable.cl` what for, and returns; so do its callers. To resume the thread, each
//! calls the next again, which goes on where it was. What they keep meanwhile is given its place by
//! the later pass [`frames`], when pointers have their types.
//!
//! Other kernels may call the same functions, so this pass works on copies.

mod assembly;
mod budget;
pub mod frames;
mod kernels;
mod lifting;
mod scheduler;
pub mod slots;
mod states;

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Context;
use crate::ir::{Expr, ExprKind, Function, FunctionId, GlobalId, Module, Space, StmtKind, build};
use crate::marks::{Collective, Intrinsic};
use crate::source::{SourceMap, Span};
use scheduler::Scheduler;

pub fn run(module: &mut Module, context: &mut Context) {
    // A block that may be parked cannot keep anything in `__local` memory, so its functions differ.
    for may_park in [false, true] {
        let is_chosen = |id: &FunctionId| {
            let form = module.functions[*id].resumable();
            form.is_some_and(|form| form.may_park == may_park)
        };
        let roots: Vec<_> = module.roots.iter().copied().filter(is_chosen).collect();
        if roots.is_empty() {
            continue;
        }
        let mut copier = Copier {
            scheduler: Scheduler::declare(module),
            sources: context.sources,
            may_park,
            copies: FxHashMap::default(),
            shared: FxHashMap::default(),
        };
        for id in module.callee_first(&roots) {
            copier.copy(module, id);
        }
        for id in roots {
            budget::limit_frame(module, copier.copies[&id].id);
            kernels::schedule(
                module,
                id,
                &copier.copies[&id],
                &mut copier.scheduler,
                context.sources,
            );
        }
    }
}

/// A file's name and a line. Its folder is left out, as that differs between machines.
fn place(sources: &SourceMap, span: Span) -> Option<(&str, u32)> {
    let (file, line) = sources.place(span)?;
    Some((Path::new(file).file_name()?.to_str()?, line))
}

/// The version of a function that resumable threads call. It takes the scheduler last.
struct Copy {
    id: FunctionId,
    waits: Waits,
}

/// The places at which a function may be suspended, in itself or in its callees.
#[derive(Clone, Copy, Default)]
struct Waits {
    /// How many there are, if each call's are counted anew. Their ranks tell which lanes are behind.
    count: u32,
    /// At one of them, what happens depends on which lanes are there together.
    needs_convergence: bool,
}

struct Copier<'s> {
    scheduler: Scheduler,
    sources: &'s SourceMap,
    may_park: bool,
    /// Functions that know nothing of their thread have none.
    copies: FxHashMap<FunctionId, Copy>,
    /// The shared variables of blocks that may be parked, by their originals.
    shared: FxHashMap<GlobalId, GlobalId>,
}

impl Copier<'_> {
    /// Its callees must have had their turn.
    fn copy(&mut self, module: &mut Module, id: FunctionId) {
        let source = &module.functions[id];
        let is_suspended = source.has_waiting_gotos
            || source.body.contains_statement(states::is_waiting_loop)
            || source.body.contains_expression(|it| self.waits_of(module, it).is_some());
        let is_bound = |expr: &Expr| self.depends_on_thread(module, expr);
        if !is_suspended && source.kernel.is_none() && !source.body.contains_expression(is_bound) {
            return;
        }

        let mut function = Function { kernel: None, ..source.clone() };
        function.name += if source.kernel.is_some() { "_thread" } else { "_resumable" };
        function.origin.marks.shuffle = None;
        // Other threads run while this one is suspended.
        function.locals.values_mut().for_each(|variable| variable.is_restrict = false);
        let thread = function.locals.alloc(build::variable("thread", self.scheduler.pointer()));
        function.parameters.push(thread);
        let thread = build::local(&function, thread);
        let waits = match is_suspended {
            true => states::split(module, self, &mut function, &thread),
            false => Waits::default(),
        };
        function.body.walk_expressions_mut(&mut |expr| self.bind(module, expr, &thread));
        function.body.walk_statements_mut(&mut |statement| {
            if let StmtKind::DeclareGlobal(globals) = &mut statement.kind {
                globals.iter_mut().for_each(|global| *global = self.relocated(module, *global));
            }
        });
        self.copies.insert(id, Copy { id: module.functions.alloc(function), waits });
    }

    /// Those of this very operation, whatever its operands do.
    fn waits_of(&self, module: &Module, expr: &Expr) -> Option<Waits> {
        match expr.kind {
            ExprKind::Call(callee, _) => {
                self.copies.get(&callee).map(|copy| copy.waits).filter(|waits| waits.count > 0)
            }
            ExprKind::Builtin(id, _) => {
                scheduler::collective(&module.builtins[id].marks).map(|it| {
                    let needs_convergence =
                        matches!(it, Collective::ActiveMask | Collective::Convergence);
                    Waits { count: 1, needs_convergence }
                })
            }
            _ => None,
        }
    }

    fn depends_on_thread(&self, module: &Module, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::WorkItem(..) => true,
            ExprKind::Call(callee, _) => self.copies.contains_key(&callee),
            ExprKind::Global(id) => self.may_park && module.globals[id].storage.is_shared(),
            ExprKind::Builtin(id, _) => matches!(
                module.builtins[id].marks.intrinsic,
                Some(Intrinsic::Exit | Intrinsic::MustStop)
            ),
            _ => false,
        }
    }

    /// Makes an operation that depends on the work-item depend on the thread instead.
    fn bind(&mut self, module: &mut Module, expr: &mut Expr, thread: &Expr) {
        match &mut expr.kind {
            ExprKind::WorkItem(item, axis) => {
                expr.kind = self.scheduler.index(module, thread, *item, *axis).kind;
            }
            ExprKind::Call(callee, arguments) => {
                if let Some(copy) = self.copies.get(callee) {
                    *callee = copy.id;
                    arguments.push(thread.clone());
                }
            }
            ExprKind::Global(id) => *id = self.relocated(module, *id),
            // The work-item has other threads to run, so a failed one always returns.
            ExprKind::Builtin(id, arguments) => match module.builtins[*id].marks.intrinsic {
                Some(Intrinsic::Exit) => *expr = build::zero(expr.ty.clone()),
                Some(Intrinsic::MustStop) => {
                    *expr = build::dereference(arguments[0].take()).cast(expr.ty.clone());
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// A shared variable as these kernels have it, or any other as it is.
    fn relocated(&mut self, module: &mut Module, id: GlobalId) -> GlobalId {
        if !self.may_park || !module.globals[id].storage.is_shared() {
            return id;
        }
        *self.shared.entry(id).or_insert_with(|| {
            let mut global = module.globals[id].clone();
            global.variable.space = Space::Global;
            module.globals.alloc(global)
        })
    }
}
