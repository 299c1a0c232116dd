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
//! 1. `lockstep` spells out the barriers that old warp-synchronous code leaves unsaid.
//! 2. `serial` finds the regions of shuffles that a CPU does better without their barriers.
//! 3. `uniformity` analyses each function, callees first.
//! 4. `masking` rebuilds those that hold collectives, callers first. A function has at most two
//!    versions: one that all work-items call, and one that takes a flag.
//! 5. `split_warps` reports lanes that were meant to meet, and now come in turn.
//! 6. `pocl` gives branches and loops the shapes that PoCL gets right.
//! 7. `scratch` hands the `__local` arrays down.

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
mod split_warps;
mod uniformity;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::ir::{ExprKind, Function, FunctionId, Marks, Module, snippet};
use crate::marks::{Collective, Intrinsic};
use crate::settings::Target;
use levels::{Divergence, Level};
use masking::{Masked, Masker};
use module_info::ModuleInfo;
use scratch::Support;
use serial::ShuffleRegions;
use split_warps::WarpOperations;
use uniformity::Uniformity;

pub fn add_lockstep_barriers(module: &mut Module, context: &mut Context) {
    if context.settings.target == Target::Portable {
        let marks = Marks::helper(snippet!("cu2cl_syncwarp"));
        let barrier =
            module.add_builtin(marks.doing(Intrinsic::Collective(Collective::Convergence)));
        lockstep::run(module, &module.callee_first(&module.roots), barrier, &mut context.problems);
    }
}

pub fn run(module: &mut Module, context: &mut Context) {
    // NVIDIA's hardware treats divergence in OpenCL as it does in CUDA.
    if context.settings.target == Target::Nvidia {
        return;
    }
    let support = Support::declare(module);
    let order = module.callee_first(&module.roots);
    let mut callees = Callees::reserve(module, &order);
    if callees.flagged.is_empty() {
        return;
    }
    let regions = ShuffleRegions::find(module, &order, context.settings.max_block);
    let mut has_flagged_loops = FxHashSet::default();
    for (id, mut masked) in mask(module, &order, &support, &mut callees) {
        let mut reported = FxHashSet::default();
        let problems = masked.problems.into_iter().filter(|it| reported.insert(it.span));
        context.problems.extend(problems.map(|problem| (id, problem)));
        has_flagged_loops.extend(masked.has_flagged_loops.then_some(id));
        regions.finish(&mut masked.function);
        module.functions[id] = masked.function;
    }

    let order = module.callee_first(&module.roots);
    for &id in &order {
        let function = &mut module.functions[id];
        if function.callees().iter().any(|callee| has_flagged_loops.contains(callee)) {
            has_flagged_loops.insert(id);
        }
        if let Some(kernel) = &mut function.kernel {
            kernel.needs_pocl_cbs |= has_flagged_loops.contains(&id);
        }
    }
    pocl::normalise(module, &order, &support);
    scratch::provide(module, &order, &support, context.settings.max_block);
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
        let level = if function.kernel.is_some() { Level::Uniform } else { Level::Unknown };
        let parameters = function.parameters.iter().map(|&it| function.locals[it].span);
        callees.request(id, false, parameters.map(|span| Divergence::new(level, span)).collect());
    }

    let mut warp_operations = WarpOperations::new(&info, analysed.iter().map(|(id, _)| *id));
    let mut built = Vec::new();
    for (id, uniformity) in analysed.iter().rev() {
        let versions = [*id, callees.flagged[id]].map(|id| (id, callees.versions.remove(&id)));
        let has_both = versions.iter().all(|(_, version)| version.is_some());
        for (version_id, version) in versions {
            let Some(version) = version else { continue };
            let source = &module.functions[*id];
            let masker = Masker::new(&info, support, callees, source, uniformity, &version);
            let problems = warp_operations.check(*id, masker.facts());
            let mut masked = masker.run();
            masked.problems.extend(problems);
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
    arguments: Vec<Divergence>,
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
    fn request(
        &mut self,
        id: FunctionId,
        is_flagged: bool,
        arguments: Vec<Divergence>,
    ) -> FunctionId {
        let id = if is_flagged { self.flagged[&id] } else { id };
        let version = self.versions.entry(id);
        let version =
            version.or_insert_with(|| Version { is_flagged, arguments: arguments.clone() });
        for (known, argument) in version.arguments.iter_mut().zip(arguments) {
            known.raise(argument);
        }
        id
    }
}
