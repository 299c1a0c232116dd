//! Checked C++ to the intermediate form.

use crate::diagnostics::Problem;
use crate::ir;
use crate::preprocess::Tokens;
use crate::sema::program::Program;

/// Lowers what the program's roots reach, and its device variables.
pub fn lower(_program: &Program, _tokens: &Tokens, _problems: &mut Vec<Problem>) -> ir::Module {
    todo!()
}
