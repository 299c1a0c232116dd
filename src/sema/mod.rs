//! What the source means.

mod constant;
pub mod program;
pub mod tree;
pub mod types;

use bumpalo::Bump;

use crate::diagnostics::Problem;
use crate::preprocess::Tokens;
use crate::settings::Settings;

/// Checks the chosen kernels and all they reach. Those that reach an error are left out of the
/// program's roots, each with a `KernelSkipped` problem if the settings say to keep going.
pub fn check<'a>(
    _arena: &'a Bump,
    _tokens: &'a Tokens<'a>,
    _settings: &Settings,
    _problems: &mut Vec<Problem>,
) -> program::Program {
    todo!()
}
