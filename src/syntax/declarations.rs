//! Splits a file, namespace or class into declarations, each of which may fail on its own.

use super::actions::range;
use super::ast::*;
use super::context::{Context, ParseResult};
use super::scopes::{Kind, Query, ScopeId, ScopeKind};
use crate::lex::TokenKind;
use crate::outline::Word;
use crate::preprocess::TokenRange;

impl<'a> Context<'a> {
    pub fn declarations(&mut self, all: TokenRange, scope: ScopeId) -> &'a [Declaration<'a>] {
        let mut declarations = Vec::new();
        let mut index = all.start;
        while index < all.end {
            if let Some(next) = self.after_pragma(index) {
                index = next;
            } else if self.word(index) == Word::Noise {
                index += 1;
            } else {
                let declaration = self.declaration_or_broken(index, all.end, scope);
                index = declaration.at.end;
                declarations.push(declaration);
            }
        }
        self.builder.slice(declarations)
    }

    fn declaration_or_broken(&mut self, start: u32, limit: u32, scope: ScopeId) -> Declaration<'a> {
        match self.nested(start, |context| context.declaration(start, limit, scope)) {
            Ok((kind, end)) => Declaration { kind, at: range(start, end) },
            Err(problem) => self.broken(start, limit, scope, *problem),
        }
    }

    /// The declaration at `start`, and the index after it.
    fn declaration(
        &mut self,
        start: u32,
        limit: u32,
        scope: ScopeId,
    ) -> ParseResult<(DeclarationKind<'a>, u32)> {
        match (self.text(start), self.text(start + 1)) {
            (";", _) => Ok((DeclarationKind::Empty, start + 1)),
            (word, ":") if let Some(access) = Access::of(word) => {
                Ok((DeclarationKind::Access(access), start + 2))
            }
            ("inline", "namespace") => self.namespace(start + 2, true, scope),
            ("namespace", _) if self.text(start + 2) != "=" => {
                self.namespace(start + 1, false, scope)
            }
            ("template", "<") => self.template(start + 2, limit, scope),
            ("template", _) => self.instantiation(start + 1, limit, false, scope),
            ("extern", "template") => self.instantiation(start + 2, limit, true, scope),
            ("extern", _) if self.kind(start + 1) == TokenKind::String => {
                let (declarations, end) = if self.text(start + 2) == "{" {
                    (self.declarations(self.inside(start + 2), scope), self.after(start + 2))
                } else {
                    let only = self.inner_declaration(start + 2, limit, scope)?;
                    (std::slice::from_ref(only), only.at.end)
                };
                Ok((DeclarationKind::Linkage { declarations }, end))
            }
            _ => {
                if let Some((class, end)) = self.deduction_guide(start, scope) {
                    return Ok(match self.plain_declaration(start, limit, scope) {
                        Ok((guide, _)) => (guide.kind, end),
                        // It must not hide its class, as a broken declaration of that name would.
                        Err(problem) => {
                            self.problems.push(*problem);
                            (DeclarationKind::BrokenGuide(class, self.problems.len() - 1), end)
                        }
                    });
                }
                let (declaration, end) = self.plain_declaration(start, limit, scope)?;
                let DeclarationKind::Simple(simple) = declaration.kind else {
                    return Ok((declaration.kind, end));
                };
                if simple.specifiers.keywords.has(Keywords::FRIEND) && simple.declarators.is_empty()
                {
                    return Ok((DeclarationKind::Friend(&simple.specifiers), end));
                }
                Ok((declaration.kind, end))
            }
        }
    }

    /// The declaration after `extern "C"` or a template header.
    fn inner_declaration(
        &mut self,
        start: u32,
        limit: u32,
        scope: ScopeId,
    ) -> ParseResult<&'a Declaration<'a>> {
        if start >= limit {
            return Err(self.expected(start, "a declaration"));
        }
        let (kind, end) = self.nested(start, |context| context.declaration(start, limit, scope))?;
        Ok(self.arena.alloc(Declaration { kind, at: range(start, end) }))
    }

    fn namespace(
        &mut self,
        start: u32,
        is_inline: bool,
        scope: ScopeId,
    ) -> ParseResult<(DeclarationKind<'a>, u32)> {
        let start = self.after_attributes(start);
        let name = if self.is_name(start) { self.text(start) } else { "" };
        let next = self.after_attributes(start + u32::from(!name.is_empty()));
        let query = Query { name, position: start, skips_values: true };
        let earlier = self.scopes.own(scope, query).filter(|entity| entity.kind == Kind::Namespace);
        let members = earlier.and_then(|entity| entity.members).unwrap_or_else(|| {
            let members = self.scopes.open(ScopeKind::Namespace, scope, name);
            self.scopes.declare(scope, name, Kind::Namespace, Some(members), start);
            members
        });
        if is_inline || name.is_empty() {
            self.scopes.use_namespace(scope, members, start);
        }
        let (declarations, end) = if self.text(next) == "::" {
            let is_inline = self.text(next + 1) == "inline";
            let name = next + 1 + u32::from(is_inline);
            let (kind, end) =
                self.nested(next, |context| context.namespace(name, is_inline, members))?;
            (self.builder.slice(vec![Declaration { kind, at: range(next + 1, end) }]), end)
        } else {
            self.expect(next, "{")?;
            (self.declarations(self.inside(next), members), self.after(next))
        };
        Ok((DeclarationKind::Namespace { name, is_inline, declarations }, end))
    }

    fn template(
        &mut self,
        start: u32,
        limit: u32,
        scope: ScopeId,
    ) -> ParseResult<(DeclarationKind<'a>, u32)> {
        let header = self.scopes.open(ScopeKind::TemplateHeader, scope, "");
        let (parameters, end) = self.template_parameters(start, header)?;
        let inner = self.inner_declaration(end.index, limit, header)?;
        let kind = match inner.kind {
            DeclarationKind::Empty => DeclarationKind::Empty,
            _ => DeclarationKind::Template(parameters, inner),
        };
        Ok((kind, inner.at.end))
    }

    fn instantiation(
        &mut self,
        start: u32,
        limit: u32,
        is_extern: bool,
        scope: ScopeId,
    ) -> ParseResult<(DeclarationKind<'a>, u32)> {
        match self.plain_declaration(start, limit, scope)? {
            (&Declaration { kind: DeclarationKind::Simple(declaration), .. }, end) => {
                Ok((DeclarationKind::Instantiation { is_extern, declaration }, end))
            }
            _ => Err(self.expected(start, "a function or class")),
        }
    }

    /// The name in `Name(…) -> Name<…>;` and the index after it all, if that starts at `start`.
    fn deduction_guide(&self, start: u32, scope: ScopeId) -> Option<(&'a str, u32)> {
        let name = (start..).find(|&index| !matches!(self.word(index), Word::Specifier(_)))?;
        let arrow = self.after(name + 1);
        let is_guide = self.is_name(name)
            && self.text(name + 1) == "("
            && self.text(arrow) == "->"
            && self.text(arrow + 1) == self.text(name)
            && self.scopes.kind(scope) != ScopeKind::Block;
        let end = is_guide.then(|| self.outline.find(arrow as usize, ";")).flatten()?;
        Some((self.text(name), end as u32 + 1))
    }

    /// The index after the function body that starts at `start`, with its constructor's
    /// initializers and its handlers.
    pub fn after_body(&self, start: u32) -> ParseResult<u32> {
        match self.outline.function_body(start as usize) {
            Ok(body) => Ok(body.end as u32),
            Err(index) => Err(self.expected(index as u32, "`{`")),
        }
    }
}
