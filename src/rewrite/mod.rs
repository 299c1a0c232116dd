//! The passes that take the intermediate form from CUDA's world to OpenCL's.

mod convergence;
mod names;
mod printf;
mod ptx;
mod vectors;

use crate::diagnostics::Problem;
use crate::ir::{FunctionId, Module};
use crate::manifest::Manifest;
use crate::settings::Settings;

/// What a pass has besides the module.
pub struct Context<'s> {
    pub settings: &'s Settings,
    /// Errors and warnings, each with the function that it is in. After the pass, the kernels that
    /// reach a function with an error are dropped.
    pub problems: Vec<(FunctionId, Problem)>,
}

/// Runs every pass, and describes the kernels that are left.
pub fn rewrite(
    _module: &mut Module,
    _settings: &Settings,
    _problems: &mut Vec<Problem>,
) -> Manifest {
    todo!()
}
