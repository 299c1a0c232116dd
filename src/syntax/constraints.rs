//! Reads `requires` clauses and expressions. The word is a name like any other before C++20, so it
//! counts only where no name could stand.

use super::actions::range;
use super::ast::*;
use super::classifier::Until;
use super::context::{Context, ParseResult};
use super::names::Role;
use super::scopes::ScopeId;
use crate::preprocess::TokenRange;

impl<'a> Context<'a> {
    /// The index of the brace of the `requires` expression at `start`, if one is there.
    pub fn requirements_brace(&self, start: u32) -> Option<u32> {
        let brace = if self.text(start + 1) == "(" { self.after(start + 1) } else { start + 1 };
        (self.text(start) == "requires" && self.text(brace) == "{").then_some(brace)
    }

    /// The condition after the `requires` at `start`, and the index after it. It consists of
    /// primary expressions with `&&` and `||` between them, which is how its end is found.
    pub fn requires_clause(
        &mut self,
        start: u32,
        scope: ScopeId,
    ) -> ParseResult<(&'a Expr<'a>, u32)> {
        let mut end = start;
        while end == start || matches!(self.text(end), "&&" | "||") {
            let operand = end + 1;
            end = match self.requirements_brace(operand) {
                Some(brace) => self.after(brace),
                None if self.starts_name(operand) => {
                    self.name(operand, Role::Declaration, scope)?.end.index
                }
                None => self.after(operand),
            };
        }
        Ok((self.expression(range(start + 1, end), scope)?, end))
    }

    pub fn requires_expression(
        &mut self,
        start: u32,
        brace: u32,
        scope: ScopeId,
    ) -> ParseResult<ExprKind<'a>> {
        let scope = self.scopes.block(scope);
        let mut parameters = Vec::new();
        if brace > start + 1 {
            for parameter in self.parameters(start + 2, Until::Index(brace - 1), scope)?.0 {
                if let TemplateParameterKind::Value(&ty) = parameter.kind {
                    parameters.push(Parameter { ty, default: None });
                }
            }
        }
        let (all, mut requirements) = (self.inside(brace), Vec::new());
        let mut first = all.start;
        while first < all.end {
            let mut end = first;
            while end < all.end && self.text(end) != ";" {
                end = self.after(end);
            }
            let requirement = self.requirement(range(first, end), scope)?;
            requirements.push(requirement);
            if let Requirement::Expr(value, _) = requirement
                && self.text(first) == "{"
                && self.text(self.after(first)) == "noexcept"
            {
                requirements.push(Requirement::NoExcept(value));
            }
            first = end + 1;
        }
        Ok(ExprKind::Requires(self.builder.slice(parameters), self.builder.slice(requirements)))
    }

    fn requirement(&mut self, at: TokenRange, scope: ScopeId) -> ParseResult<Requirement<'a>> {
        Ok(match self.text(at.start) {
            "typename" => Requirement::Type(self.type_id(at.start, Until::Index(at.end), scope)?.0),
            "requires" => Requirement::Nested(self.expression(range(at.start + 1, at.end), scope)?),
            "{" => {
                let value = self.expression(self.inside(at.start), scope)?;
                let arrow = (self.after(at.start)..at.end).find(|&index| self.text(index) == "->");
                let concept = arrow.map(|arrow| self.name(arrow + 1, Role::Declaration, scope));
                Requirement::Expr(value, concept.transpose()?.map(|reading| reading.name))
            }
            _ => Requirement::Expr(self.expression(at, scope)?, None),
        })
    }
}
