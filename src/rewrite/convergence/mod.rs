//! Makes all work-items of a group reach every barrier together.
//!
//! ```text
//! // Before               // After
//! if (t >= n) return;     bool active = true;
//! int x = data[t + 1];    if (t >= n) active = false;
//! __syncthreads();        int x = active ? data[t + 1] : 0;
//! data[t] = x;            __syncthreads();
//!                         if (!active) return;
//!                         data[t] = x;
//! ```
//!
//! CUDA lets threads leave before a barrier, and lets one warp shuffle while the others are
//! elsewhere. OpenCL has neither warps nor patience: lanes exchange values through `__local` memory
//! between barriers, which all work-items must reach. So code that is provably uniform stays as it
//! is, and any other that holds such an operation, a collective, is run by all under a flag.
//!
//! Two passes come first: `lockstep` spells out the barriers that old warp-synchronous code leaves
//! unsaid, and `forms` takes away the kernels for which flags might not be exact. Then:
//!
//! 1. `serial` finds the regions of shuffles that a CPU does better without their barriers.
//! 2. `uniformity` analyses each function, callees first.
//! 3. `masking` rebuilds those that hold collectives, callers first. A function has at most two
//!    versions: one that all work-items call, and one that takes a flag.
//! 4. `pocl` gives branches and loops the shapes that PoCL gets right.
//! 5. `scratch` hands the `__local` arrays down.

mod barriers;
mod escape;
pub mod forms;
mod levels;
mod lockstep;
mod masking;
mod module_info;
mod pocl;
mod scratch;
mod serial;
mod uniformity;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::ir::{ExprKind, Function, FunctionId, Marks, Module, build, snippet};
use crate::marks::{Collective, Intrinsic};
use levels::Level;
use masking::{Masked, Masker};
use module_info::ModuleInfo;
use scratch::Support;
use serial::ShuffleRegions;
use uniformity::Uniformity;

pub fn add_lockstep_barriers(module: &mut Module, context: &mut Context) {
    if !context.settings.abilities.schedules_threads {
        let marks = Marks::helper(snippet!("cu2cl_syncwarp"));
        let barrier =
            module.add_builtin(marks.doing(Intrinsic::Collective(Collective::Convergence)));
        lockstep::run(module, &module.callee_first(&module.roots), barrier);
    }
}

pub fn run(module: &mut Module, context: &mut Context) {
    // NVIDIA's hardware treats divergence in OpenCL as it does in CUDA.
    if context.settings.abilities.schedules_threads {
        return;
    }
    let support = Support::declare(module);
    let order = module.callee_first(&module.roots);
    drop_barrier_names(module, &order);
    let mut callees = Callees::reserve(module, &order);
    if callees.flagged.is_empty() {
        return;
    }
    let regions = (context.settings.serial_warps)
        .then(|| ShuffleRegions::find(module, &order, context.settings.max_block));
    for (id, mut masked) in mask(module, &order, &support, &mut callees) {
        regions.iter().for_each(|regions| regions.finish(&mut masked.function));
        module.functions[id] = masked.function;
    }

    let order = module.callee_first(&module.roots);
    pocl::normalise(module, &order, &support);
    scratch::provide(module, &order, &support, context.settings.max_block);
}

/// The roots in which not all work-items may reach each collective together, as it is written.
fn needs_flags(module: &mut Module) -> FxHashSet<FunctionId> {
    let (support, order) = (Support::declare(module), module.callee_first(&module.roots));
    let mut callees = Callees::reserve(module, &order);
    let built = mask(module, &order, &support, &mut callees).into_iter();
    let mut found: FxHashSet<_> =
        built.filter(|(_, it)| it.is_divergent).map(|(id, _)| id).collect();
    for id in order {
        if module.functions[id].callees().iter().any(|callee| found.contains(callee)) {
            found.insert(id);
        }
    }
    found
}

/// The block's barrier can stand for the named ones that `forms` leaves.
fn drop_barrier_names(module: &mut Module, order: &[FunctionId]) {
    let plain = Marks::opencl("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
    let plain = module.add_builtin(plain.doing(Intrinsic::Collective(Collective::Barrier)));
    for &id in order {
        module.functions[id].body.walk_expressions_mut(&mut |expr| {
            if let ExprKind::Builtin(id, arguments) = &mut expr.kind
                && module.builtins[*id].marks.collective() == Some(Collective::NamedBarrier)
            {
                *id = plain;
                let arguments = std::mem::take(arguments).into_iter();
                *expr = arguments.rfold(expr.take(), |rest, argument| build::after(argument, rest));
            }
        });
    }
}

/// Builds every version that is called of the functions that hold collectives.
fn mask(
    module: &Module,
    order: &[FunctionId],
    support: &Support,
    callees: &mut Callees,
) -> Vec<(FunctionId, Masked)> {
    let mut info = ModuleInfo::new(module);
    let mut analysed = Vec::new();
    for &id in order {
        let (uniformity, summary) = Uniformity::of(&info, &module.functions[id]);
        analysed.extend(summary.group.map(|_| (id, uniformity)));
        info.summaries.insert(id, summary);
    }
    for &id in &module.roots {
        let function = &module.functions[id];
        let level = if function.kernel.is_some() { Level::Uniform } else { Level::Divergent };
        callees.request(id, false, vec![level; function.parameters.len()]);
    }

    let mut built = Vec::new();
    for (id, uniformity) in analysed.iter().rev() {
        let versions = [*id, callees.flagged[id]].map(|id| (id, callees.versions.remove(&id)));
        let has_both = versions.iter().all(|(_, version)| version.is_some());
        for (version_id, version) in versions {
            let Some(version) = version else { continue };
            let source = &module.functions[*id];
            let mut masked =
                Masker::new(&info, support, callees, source, uniformity, &version).run();
            if has_both && version.is_flagged {
                masked.function.name.push_str("_if_active");
            }
            built.push((version_id, masked));
        }
    }
    built
}

/// One way in which a function is called.
struct Version {
    is_flagged: bool,
    /// How far each argument varies, at the worst of these calls.
    arguments: Vec<Level>,
}

/// The versions that callers have asked for so far.
struct Callees {
    /// Where the flagged version goes, for each function that holds a collective.
    flagged: FxHashMap<FunctionId, FunctionId>,
    versions: FxHashMap<FunctionId, Version>,
}

impl Callees {
    fn reserve(module: &mut Module, order: &[FunctionId]) -> Self {
        let mut flagged = FxHashMap::default();
        for &id in order {
            let mut holds_collective = false;
            module.functions[id].body.walk_expressions(&mut |expr| {
                holds_collective |= match expr.kind {
                    ExprKind::Builtin(id, _) => module.builtins[id].marks.collective().is_some(),
                    ExprKind::Call(id, _) => flagged.contains_key(&id),
                    _ => false,
                };
            });
            if holds_collective {
                flagged.insert(id, module.functions.alloc(Function::default()));
            }
        }
        Self { flagged, versions: FxHashMap::default() }
    }

    /// Notes a call, and gives the function that it must go to.
    fn request(&mut self, id: FunctionId, is_flagged: bool, arguments: Vec<Level>) -> FunctionId {
        let id = if is_flagged { self.flagged[&id] } else { id };
        let version = self.versions.entry(id);
        let version =
            version.or_insert_with(|| Version { is_flagged, arguments: arguments.clone() });
        for (known, argument) in version.arguments.iter_mut().zip(arguments) {
            *known = argument.max(*known);
        }
        id
    }
}
