//! What each kernel may do to the memory that it is given: write it, wait there for someone else's
//! write, or write there for someone who is waiting. It is an analysis, and changes no code.
//!
//! ```text
//! while (!*flag) {}    // `flag`, a pointer to `volatile`, is polled.
//! *out = *in;          // `out` is written, and `in` is neither.
//! ```
//!
//! The runtime needs this where a kernel has only a copy of the host's memory. It must miss no write.
//! A wait makes the launch fail, so loops that end with nobody's help must not pass for one.
//!
//! [`flow`] follows the [`facts`] of each value through a kernel's calls, and [`loops`] judges the
//! reads whose values reach an exit.

mod effects;
mod facts;
mod flow;
mod loops;
mod strides;

use rustc_hash::FxHashMap;

use crate::ir::{FunctionId, GlobalId, Module};
use crate::manifest::Access;
use crate::rewrite::Context;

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
}

/// Only the runtime of whole programs asks.
pub fn find(module: &mut Module, context: &mut Context) -> FxHashMap<FunctionId, Accesses> {
    let roots = module.roots.iter().filter(|_| context.settings.is_whole_program);
    roots.map(|&root| (root, flow::follow(module, root))).collect()
}

#[cfg(test)]
mod tests;
