//! What each kernel may do to the memory that it is given: write it, wait there for someone else's
//! write, or write there for someone who is waiting. It is an analysis, and changes no code.
//!
//! ```text
//! while (!*flag) {}    // `flag`, a pointer to `volatile`, is polled.
//! *out = *in;          // `out` is written, and `in` is neither.
//! ```
//!
//! The runtime needs this where a kernel has only a copy of the host's memory. It must miss no write.
//! A wait makes the launch fail, so it is told only of those that are plain. The pass `forms` must
//! miss no wait, so it is told of the doubtful ones too, and of those in shared memory.
//!
//! [`flow`] follows the [`facts`] of each value through a kernel's calls, and [`loops`] judges the
//! reads whose values reach an exit, by what [`turns`], [`strides`] and [`claims`] show.

mod claims;
mod facts;
mod flow;
mod loops;
mod operations;
mod polling;
mod strides;
mod turns;

use rustc_hash::FxHashMap;

use crate::ir::{FunctionId, GlobalId, Module, NodeId};
use crate::manifest::Access;
use crate::rewrite::Context;
use crate::source::Span;

/// Memory that outlives a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// What the pointer at this offset of a parameter points to.
    Argument {
        parameter: usize,
        offset: u64,
    },
    Variable(GlobalId),
    /// All that is reached by addresses that are loaded, or made from integers.
    Loaded,
}

#[derive(Default)]
pub struct Accesses(FxHashMap<Source, Access>);

impl Accesses {
    pub(super) fn to(&self, source: Source) -> Access {
        self.0.get(&source).copied().unwrap_or_default()
    }

    pub fn keep_apart(&mut self, sources: &[Source]) {
        sources.iter().for_each(|&it| self.0.entry(it).or_default().needs_own_buffer = true);
    }
}

/// Only the runtime of whole programs asks.
pub fn find(module: &mut Module, context: &mut Context) -> FxHashMap<FunctionId, Accesses> {
    let roots = module.roots.iter().filter(|_| context.settings.is_whole_program);
    roots.map(|&root| (root, flow::follow(module, root, true).0)).collect()
}

/// A loop that may go on until another thread does something.
#[derive(Clone, Copy)]
pub struct Wait {
    pub function: FunctionId,
    /// None for a loop of `goto`s.
    pub statement: Option<NodeId>,
    /// In the user's code.
    pub span: Span,
    /// It may poll more than the block's shared memory.
    pub is_beyond_block: bool,
    /// It waits only if two of the kernel's pointers lead into one buffer.
    pub needs_alias: bool,
}

#[derive(Default)]
pub struct Waits {
    /// In the order in which the kernel comes to them.
    pub loops: Vec<Wait>,
    /// If each of these has a buffer of its own, no loop that `needs_alias` waits.
    pub apart: Vec<Source>,
}

/// The waits of each root that has any. Unless it
/// `exempts` them, a kernel's counters, retries, probes and scans are among them.
pub fn find_waits(module: &Module, exempts: bool) -> FxHashMap<FunctionId, Waits> {
    let roots = polling::in_loops(module);
    let roots = module.roots.iter().filter(|root| roots.contains(root));
    roots
        .map(|&root| {
            (root, flow::follow(module, root, exempts || module.functions[root].kernel.is_none()).1)
        })
        .collect()
}

#[cfg(test)]
mod tests;
