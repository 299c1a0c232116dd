//! The passes that take the intermediate form from CUDA's world to OpenCL's.
//!
//! They come in three groups: control flow, while the code is still as its author wrote it; types
//! and address spaces; and what depends on those, such as a kernel's parameters. [`run_in_order`]
//! gives the reason for each place.
//!
//! `--emit ir=PASS` prints the module after a pass, `tests/passes` shows what each changes, and a
//! debug build validates the module after each.

mod convergence;
mod interface;
mod names;
mod pass;
mod resumable;
mod semantics;
mod spaces;
mod tidy;
mod tuning;

use interface::{
    access, arenas, describe, extension_uses, large_parameters, parameters, placement, variables,
};
pub use pass::Pass;
use rustc_hash::{FxHashMap, FxHashSet};
use semantics::{
    conversions, failures, floats, fp64, printf, ptx, recursion, restrict, shifts, unset, volatiles,
};
use tuning::{tables, vectors};

use crate::diagnostics::Problem;
use crate::ir::{FunctionId, Module, Spaces, post_order};
use crate::manifest::Manifest;
use crate::settings::Settings;
use crate::source::SourceMap;

/// What a pass has besides the module.
pub struct Context<'s> {
    settings: &'s Settings,
    sources: &'s SourceMap,
    /// Errors and warnings, each with the function that it is in. After the pass, the kernels that
    /// reach a function with an error are dropped.
    problems: Vec<(FunctionId, Problem)>,
}

/// Runs every pass, and describes the kernels that are left.
pub fn rewrite(
    module: &mut Module,
    settings: &Settings,
    sources: &SourceMap,
    problems: &mut Vec<Problem>,
) -> Manifest {
    let passes = Passes { module, settings, sources, problems, done: 0, last: None };
    run_in_order(passes).expect("nothing stops the passes")
}

/// Leaves the module as `last` leaves it, even if it is then invalid.
#[cfg(feature = "cli")]
pub fn rewrite_through(
    last: Pass,
    module: &mut Module,
    settings: &Settings,
    sources: &SourceMap,
    problems: &mut Vec<Problem>,
) {
    run_in_order(Passes { module, settings, sources, problems, done: 0, last: Some(last) });
}

fn run_in_order(mut passes: Passes) -> Option<Manifest> {
    passes.finish(Pass::Lower)?;
    // All others walk the call graph from its leaves, so it must have no cycle.
    passes.run(Pass::Recursion, recursion::refuse)?;
    // Only the source's shifts need a guard, not those that passes add.
    passes.run(Pass::Shifts, shifts::run)?;
    // Its loads, stores, atomics and shuffles must be there for all that look for such things.
    passes.run(Pass::Ptx, ptx::run)?;
    // These two judge the author's control flow, before returns and flags are added to it.
    let mut accesses = passes.apply(access::find);
    passes.run(Pass::Unset, unset::run)?;
    // It adds returns that only some threads take, which `convergence` must lead past barriers.
    passes.run(Pass::Failures, failures::run)?;
    // Its barriers are among those that the next three provide for.
    passes.run(Pass::Lockstep, convergence::add_lockstep_barriers)?;
    passes.run(Pass::Forms, |module, context| {
        convergence::forms::choose(module, context, &mut accesses)
    })?;
    // It leaves no collective in its kernels, so `convergence` has only the others to see to.
    passes.run(Pass::Resumable, resumable::run)?;
    passes.run(Pass::Convergence, convergence::run)?;
    // It must see every barrier, and `convergence` adds some.
    passes.run(Pass::Restrict, restrict::run)?;

    let device_constants = tables::freeze_device_constants(passes.module, passes.settings);
    // Placement makes `const` arrays and `__constant__` ones alike.
    let fixed_tables = tables::find(passes.module);
    // The variables' spaces are what inference starts from.
    let host_variables = passes.run(Pass::Placement, |module, context| {
        placement::run(module, context, &device_constants)
    })?;
    // Hosts see CUDA's types, which the passes below replace.
    let mut description =
        describe::Description::new(passes.module, &host_variables, accesses, passes.settings);
    // A demoted `double` is a `float` to the next two.
    passes.run(Pass::Fp64, fp64::demote)?;
    passes.run(Pass::Floats, floats::run)?;
    passes.run(Pass::Conversions, conversions::run)?;
    // It copies functions, so what needs no address space comes before, and is done once.
    let findings = passes.run(Pass::Spaces, |module, context| {
        let originals = module.roots.clone();
        let findings = spaces::run(module, context);
        description.replace_roots(&originals, &module.roots, &findings);
        findings
    })?;

    // How a string is printed depends on its space.
    passes.run(Pass::Printf, printf::run)?;
    // Inference may move a table to global memory.
    passes.run(Pass::Tables, |module, _| tables::run(module, fixed_tables))?;
    // These two add parameters, in the order that the manifest promises. No pass may use a new
    // module variable after them.
    passes.run(Pass::MemberPointers, |module, _| {
        parameters::add_member_pointers(module, &mut description)
    })?;
    passes.run(Pass::Variables, |module, _| {
        variables::run(module, &findings.aliased, &mut description)
    })?;
    // Frames hold pointers with their spaces, and the shared variables that kernels now declare.
    passes.run(Pass::Frames, |module, context| {
        resumable::frames::run(module, context, &mut description)
    })?;
    // Every parameter is there now.
    passes.run(Pass::Parameters, |module, context| {
        large_parameters::run(module, &mut description, context);
        parameters::make_legal(module)
    })?;
    // No later pass adds an access to global memory.
    passes.run(Pass::Arenas, arenas::run)?;
    // Both treat an access by the space that it is in. `vectors` ends the time in which a vector is
    // a struct like any other, whose members have addresses.
    passes.run(Pass::Volatiles, volatiles::run)?;
    passes.run(Pass::Vectors, vectors::run)?;
    // It hides values that any other pass may want to see.
    passes.run(Pass::Tidy, |module, _| tidy::run(module))?;
    // Any other pass may add names.
    passes.run(Pass::Names, names::run)?;
    // These two add copies of the finished module, and change nothing in it. The first computes
    // some doubles as floats.
    let doubles = passes.apply(fp64::software::run);
    passes.apply(floats::tiny::run);
    let mut manifest = description.finish(passes.module, passes.settings);
    extension_uses::describe(&mut manifest, passes.module, doubles, passes.sources);
    Some(manifest)
}

struct Passes<'p> {
    module: &'p mut Module,
    settings: &'p Settings,
    sources: &'p SourceMap,
    problems: &'p mut Vec<Problem>,
    /// How many have run.
    done: usize,
    /// The one to stop after.
    last: Option<Pass>,
}

impl Passes<'_> {
    /// Gives `None` if no more passes are to run.
    fn run<T>(
        &mut self,
        pass: Pass,
        work: impl FnOnce(&mut Module, &mut Context) -> T,
    ) -> Option<T> {
        let result = self.apply(work);
        self.finish(pass).map(|()| result)
    }

    fn apply<T>(&mut self, work: impl FnOnce(&mut Module, &mut Context) -> T) -> T {
        let mut context =
            Context { settings: self.settings, sources: self.sources, problems: Vec::new() };
        let result = work(self.module, &mut context);
        if !context.problems.is_empty() {
            self.report(context.problems);
        }
        result
    }

    fn finish(&mut self, pass: Pass) -> Option<()> {
        debug_assert_eq!(pass, Pass::ALL[self.done], "passes run in the order of their type");
        self.done += 1;
        if self.last == Some(pass) {
            return None;
        }
        let spaces = if pass < Pass::Spaces { Spaces::Unknown } else { Spaces::Inferred };
        debug_assert_eq!(self.module.validate(spaces), Ok(()), "after `{}`", pass.name());
        Some(())
    }

    /// Keeps the problems that a root reaches, each once, and drops the roots that reach an error.
    fn report(&mut self, problems: Vec<(FunctionId, Problem)>) {
        let module = &mut *self.module;
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        for function in module.callee_first(&module.roots) {
            callers.entry(function).or_default();
            for callee in module.functions[function].callees() {
                callers.entry(callee).or_default().push(function);
            }
        }
        let (mut seen, mut faulty) = (FxHashSet::default(), Vec::new());
        for (function, problem) in problems {
            if !callers.contains_key(&function) {
                continue;
            }
            if !problem.code.is_warning() {
                faulty.push(function);
            }
            if seen.insert((problem.span, problem.message.clone())) {
                self.problems.push(problem);
            }
        }
        let failed = FxHashSet::from_iter(post_order(faulty, |id| callers[&id].clone()));
        for root in module.roots.extract_if(.., |root| failed.contains(root)) {
            let origin = &module.functions[root].origin;
            if self.settings.keep_going {
                self.problems.push(Problem::kernel_skipped(&origin.source_name, origin.span));
            }
        }
    }
}
