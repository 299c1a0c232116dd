//! Constant evaluation: an interpreter of the checked tree.

pub mod number;

use std::rc::Rc;

use super::program::{FunctionId, GlobalId, Program};
use super::tree::{Body, Expr};
use crate::preprocess::TokenRange;

/// What evaluation needs from the checker, which checks things only when they are asked for.
pub trait Definitions {
    fn program(&mut self) -> &mut Program;

    /// The body of a function, if it has a valid one.
    fn body(&mut self, function: FunctionId) -> Option<Rc<Body>>;

    /// Fills in the variable's `value`, and says whether constant expressions may read it.
    fn is_readable(&mut self, global: GlobalId) -> bool;
}

/// Why an expression is not constant.
#[derive(Debug)]
pub struct NotConstant {
    pub at: TokenRange,
    pub reason: &'static str,
    /// It ran past a limit on steps, depth or memory.
    pub is_limit: bool,
}

/// The constant form of `expr`, which keeps its type, category and range. Only `constexpr`
/// functions are called, and the builtins that have a `fold` mark.
pub fn evaluate(_definitions: &mut dyn Definitions, _expr: &Expr) -> Result<Expr, NotConstant> {
    todo!()
}
