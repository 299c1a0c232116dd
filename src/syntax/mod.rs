//! Tokens to the syntax tree.

pub mod ast;

use bumpalo::Bump;

use crate::diagnostics::Problem;
use crate::preprocess::{TokenRange, Tokens};

/// Parses declarations at once, and function bodies when they are asked for.
pub struct Parser<'a> {
    arena: &'a Bump,
    tokens: &'a Tokens<'a>,
}

impl<'a> Parser<'a> {
    /// Fails only where brackets do not match or nest too deeply.
    pub fn new(
        _arena: &'a Bump,
        _tokens: &'a Tokens<'a>,
    ) -> Result<(Self, ast::Unit<'a>), Vec<Problem>> {
        todo!()
    }

    /// Parses a body in the scope where it was written, once.
    pub fn body(&mut self, _id: ast::BodyId) -> Result<&'a ast::FunctionBody<'a>, Vec<Problem>> {
        todo!()
    }

    /// Parses an expression as if it stood at the end of the file.
    pub fn expression(&mut self, _range: TokenRange) -> Result<&'a ast::Expr<'a>, Problem> {
        todo!()
    }
}
