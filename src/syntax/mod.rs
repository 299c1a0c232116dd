//! Tokens to the syntax tree.
//!
//! Each declaration is parsed on its own, so that one that fails costs only itself, and bodies
//! are skipped by their brackets until they are asked for. The `classifier` turns a declaration's tokens into
//! unambiguous terminals by looking names up in `scopes`, and the grammar in `grammar/` builds the
//! tree from those.

mod actions;
pub mod ast;
mod attributes;
mod brackets;
mod classes;
mod classifier;
mod constraints;
mod context;
mod declarations;
mod host;
mod names;
mod recovery;
mod scopes;
mod terminal;
#[cfg(test)]
mod tests;

// `cargo test -p cu2cl-parser-generator` writes this from `grammar/cuda.lalrpop`.
#[allow(clippy::all, unused_qualifications)]
mod grammar {
    include!("../../grammar/cuda.rs");
}

use bumpalo::Bump;

use crate::diagnostics::Problem;
use crate::outline::Outline;
use crate::preprocess::{TokenRange, Tokens};
use context::Context;
use scopes::ScopeId;

/// Parses declarations at once, and function bodies when they are asked for.
pub struct Parser<'a> {
    context: Context<'a>,
}

impl<'a> Parser<'a> {
    /// Fails only where brackets do not match or nest too deeply.
    pub fn new(
        arena: &'a Bump,
        tokens: &'a Tokens<'a>,
    ) -> Result<(Self, ast::Unit<'a>), Vec<Problem>> {
        let mut context = Context::new(arena, tokens).map_err(|problem| vec![*problem])?;
        let file = TokenRange { start: 0, end: tokens.user.end };
        let declarations = context.declarations(file, ScopeId::GLOBAL);
        if let Some(problem) = context.unclosed_brace.take() {
            return Err(context.errors_up_to(problem));
        }
        let problems = std::mem::take(&mut context.problems);
        Ok((Self { context }, ast::Unit { declarations, problems }))
    }

    pub fn outline(&self) -> &Outline<'a> {
        &self.context.outline
    }

    pub fn into_outline(self) -> Outline<'a> {
        self.context.outline
    }

    /// Parses a body in the scope where it was written, once.
    pub fn body(&mut self, id: ast::BodyId) -> Result<&'a ast::FunctionBody<'a>, Vec<Problem>> {
        let body = &self.context.bodies[id.0 as usize];
        if let Some(parsed) = &body.parsed {
            return parsed.clone();
        }
        let parsed = self.context.function_body(body.at, body.scope);
        // These are about members of local classes.
        let mut problems = std::mem::take(&mut self.context.problems);
        let parsed = match parsed {
            Ok(body) if problems.is_empty() => Ok(body),
            other => {
                problems.extend(other.err().map(|problem| *problem));
                Err(problems)
            }
        };
        self.context.bodies[id.0 as usize].parsed = Some(parsed.clone());
        parsed
    }

    /// Parses as much of a body as can be, once.
    pub fn host_body(&mut self, id: ast::BodyId) -> &'a ast::FunctionBody<'a> {
        let body = &self.context.bodies[id.0 as usize];
        let (at, scope) = (body.at, body.scope);
        let parsed = body.as_host_code.unwrap_or_else(|| self.context.host_body(at, scope));
        self.context.bodies[id.0 as usize].as_host_code.insert(parsed)
    }

    /// Parses an expression as if it stood at the end of the file.
    pub fn expression(&mut self, range: TokenRange) -> Result<&'a ast::Expr<'a>, Problem> {
        self.context.expression(range, ScopeId::GLOBAL).map_err(|problem| *problem)
    }
}
