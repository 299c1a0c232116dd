//! What keeps the author's hand in the output: names, comments, macros and constants.

mod comments;
pub mod constants;
mod host_names;
mod macros;
pub mod names;
mod short_names;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir;
use crate::preprocess::{TokenRange, Tokens};
use crate::sema::checked::program::{CheckedProgram, ClassId};
pub use comments::opening_comments;

pub struct Spelling<'p> {
    macros: macros::Macros,
    /// The variable that each named lambda is in.
    closures: FxHashMap<ClassId, &'p str>,
    constants: FxHashMap<constants::Named, ir::ConstantId>,
    /// The user's function that is being lowered.
    pub(super) function: Option<TokenRange>,
}

impl<'p> Spelling<'p> {
    pub(super) fn new(program: &'p CheckedProgram, tokens: &Tokens) -> Self {
        Self {
            macros: macros::Macros::new(tokens),
            closures: names::closures(program),
            constants: FxHashMap::default(),
            function: None,
        }
    }

    /// Notes source that is translated.
    pub(super) fn cover(&mut self, at: TokenRange) {
        self.macros.covered.push(at);
    }

    /// Notes source whose value is recorded somewhere besides the output's text.
    pub(super) fn fix(&mut self, at: TokenRange) {
        self.macros.fixed.push(at);
    }
}

#[derive(Default)]
pub struct FrameState {
    /// The positions whose comments are placed already; none if the function's are not kept.
    commented: Option<FxHashSet<usize>>,
}

impl FrameState {
    pub(super) fn new(keeps_comments: bool) -> Self {
        Self { commented: keeps_comments.then(FxHashSet::default) }
    }
}
