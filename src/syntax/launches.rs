//! Finds the kernels that host code names, without parsing that code.
//!
//! To tell which instance of a template is meant, the local declarations before the launch are
//! parsed one by one. Whatever else the launch mentions is opaque: only the host compiler knows it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::range;
use super::ast::*;
use super::context::Context;
use super::names::Role;
use super::scopes::{Kind, Query, ScopeId, ScopeKind};
use crate::outline::Word;
use crate::preprocess::TokenRange;

/// A host function's body, a variable's initializer, or a declaration that did not parse.
pub struct HostCode<'a> {
    pub at: TokenRange,
    pub scope: ScopeId,
    pub parameters: &'a [Parameter<'a>],
}

/// The declarations that parsed, with their scopes, by the position of each name they declare.
type Locals<'a> = FxHashMap<u32, (Simple<'a>, ScopeId)>;

impl<'a> Context<'a> {
    pub fn launches(&mut self, host_code: &[HostCode<'a>]) -> Vec<Launch<'a>> {
        let mut launches = Vec::new();
        for code in host_code {
            self.find_launches(code, &mut launches);
        }
        launches
    }

    /// The index of the `(` after the `<<<…>>>` at `start`, if there is one.
    pub fn after_configuration(&self, start: u32) -> Option<u32> {
        self.outline.after_configuration(start as usize).map(|index| index as u32)
    }

    fn find_launches(&mut self, code: &HostCode<'a>, launches: &mut Vec<Launch<'a>>) {
        let indices = code.at.start..code.at.end;
        let last_template =
            indices.clone().rfind(|&i| self.kernel_templates.contains(self.text(i)));
        let mut locals = Locals::default();
        for Parameter { ty, .. } in code.parameters {
            self.add_local(simple_of(self, ty), code.scope, &mut locals);
        }
        // Each scope with the index where it ends.
        let mut scopes = vec![(self.scopes.block(code.scope), code.at.end)];
        for index in indices {
            while scopes.pop_if(|(_, end)| *end <= index).is_some() {}
            let Some(&(scope, end)) = scopes.last() else { break };
            if self.is_name(index) && self.kernels.contains(self.text(index)) {
                launches.extend(self.launch(index, scope, &locals));
            }
            if last_template.is_none_or(|last| last < index) {
                continue;
            }
            match (self.text_before(index), self.text(index)) {
                (_, "{") => scopes.push((self.scopes.block(scope), self.after(index))),
                (before @ ("for" | "if" | "]"), "(") => {
                    let inner = self.scopes.block(scope);
                    let mut last = self.after(index);
                    while last < end && !matches!(self.text(last), "{" | ";") {
                        last = self.after(last);
                    }
                    scopes.push((inner, self.after(last)));
                    match before {
                        "]" => self.declare_lambda_parameters(self.inside(index), inner),
                        _ => self.local_declaration(self.inside(index), inner, &mut locals),
                    }
                }
                ("{" | "}" | ";" | ":", _) => {
                    self.local_declaration(range(index, end), scope, &mut locals);
                }
                _ => {}
            }
        }
    }

    fn declare_lambda_parameters(&mut self, list: TokenRange, scope: ScopeId) {
        if !matches!(self.text(list.end + 1), "{" | "->" | "mutable" | "noexcept" | "constexpr") {
            return;
        }
        for index in list.start + 1..list.end {
            let follows_type = !matches!(self.text_before(index), "," | "<" | "::" | "(");
            if self.is_name(index) && follows_type && matches!(self.text(index + 1), "," | ")") {
                self.scopes.declare(scope, self.text(index), Kind::Variable, None, index);
            }
        }
    }

    fn local_declaration(&mut self, at: TokenRange, scope: ScopeId, locals: &mut Locals<'a>) {
        if !self.starts_local_declaration(at.start, scope) {
            return;
        }
        match self.plain_declaration(at.start, at.end, scope) {
            Ok((Declaration { kind: DeclarationKind::Simple(simple), .. }, _)) => {
                self.add_local(**simple, scope, locals);
            }
            Ok((Declaration { kind: DeclarationKind::Alias(_, ty, _), .. }, _)) => {
                let mut ty = **ty;
                ty.specifiers.keywords |= Keywords::TYPEDEF;
                ty.declarator.name = self.identifier(at.start + 1).ok();
                self.add_local(simple_of(self, &ty), scope, locals);
            }
            Ok(_) => {}
            Err(_) => self.declare_recovered(&self.recover(at.start, at.end), scope),
        }
    }

    fn starts_local_declaration(&mut self, start: u32, scope: ScopeId) -> bool {
        if !self.starts_name(start) {
            return matches!(self.text(start), "auto" | "typename" | "using" | "namespace")
                || !matches!(self.word(start), Word::None | Word::Other);
        }
        self.name(start, Role::Any, scope).is_ok_and(|reading| {
            let is_possible = reading.is_type() || reading.entity.is_none();
            is_possible && self.declarator_follows(reading.end.index, true)
        })
    }

    /// Keeps a declaration without the initializers that say nothing about types or constants.
    fn add_local(&self, mut simple: Simple<'a>, scope: ScopeId, locals: &mut Locals<'a>) {
        let Specifiers { keywords, ty, .. } = simple.specifiers;
        let is_deduced = matches!(ty, TypeSpecifier::Auto(_) | TypeSpecifier::DecltypeAuto);
        let items = simple.declarators.iter().map(|item| {
            let matters = is_deduced
                || keywords.has(Keywords::CONSTEXPR)
                || match item.declarator.derivations.last() {
                    None => keywords.has(Keywords::CONST),
                    Some(derivation) => matches!(derivation, Derivation::Array(None)),
                };
            match matters {
                true => *item,
                false => InitDeclarator { initializer: None, at: item.declarator.at, ..*item },
            }
        });
        simple.declarators = self.arena.alloc_slice_fill_iter(items);
        let names = simple.declarators.iter().filter_map(|item| item.declarator.name);
        let mut positions: Vec<_> = names.map(|name| name.last.at.start).collect();
        match ty {
            TypeSpecifier::Class(Class { name, members: Some(_), .. }) => {
                positions.extend(name.map(|name| name.last.at.start));
            }
            TypeSpecifier::Enum(Enum { name, enumerators: Some(enumerators), .. }) => {
                positions.extend(name.map(|name| name.last.at.start));
                positions.extend(enumerators.iter().map(|enumerator| enumerator.at.start));
            }
            _ => {}
        }
        locals.extend(positions.into_iter().map(|position| (position, (simple, scope))));
    }

    /// The launch whose kernel's last identifier is at `index`.
    fn launch(&mut self, index: u32, scope: ScopeId, locals: &Locals<'a>) -> Option<Launch<'a>> {
        let mut start = index;
        while self.text_before(start) == "::" {
            start -= 1 + u32::from(self.is_name(start.wrapping_sub(2)));
        }
        if matches!(self.text_before(start), "." | "->") {
            return None;
        }
        let reading = self.name(start, Role::Any, scope).ok()?;
        if reading.entity.is_some_and(|entity| entity.kind != Kind::Function) {
            return None;
        }
        let kernel = reading.name;
        let next = (reading.end.index..).find(|&next| self.text(next) != ")")?;
        let list = self.after_configuration(next).map(|opener| self.inside(opener));
        if list.is_none() && kernel.last.arguments.is_none() {
            return None;
        }
        let arguments = list.and_then(|list| self.arguments(list, scope).ok());
        let (needed, opaque) = match self.kernel_templates.contains(kernel.last.text) {
            true => self.dependencies([Some(kernel.at), list].into_iter().flatten(), scope, locals),
            false => Default::default(),
        };
        let mut namespaces: Vec<_> = self.scopes.namespaces(scope).collect();
        namespaces.reverse();
        Some(Launch {
            kernel,
            namespaces: self.builder.slice(namespaces),
            arguments,
            locals: self.builder.slice(needed),
            opaque: self.builder.slice(opaque),
        })
    }

    /// The local declarations and the opaque names that some tokens need, directly or not.
    fn dependencies(
        &self,
        roots: impl Iterator<Item = TokenRange>,
        scope: ScopeId,
        locals: &Locals<'a>,
    ) -> (Vec<Simple<'a>>, Vec<&'a str>) {
        let mut pending: Vec<_> = roots.map(|at| (at, scope)).collect();
        let (mut needed, mut opaque, mut seen) =
            (BTreeMap::new(), Vec::new(), FxHashSet::default());
        while let Some((at, scope)) = pending.pop() {
            for position in at.start..at.end {
                if !self.is_name(position)
                    || matches!(self.text_before(position), "." | "->" | "::")
                {
                    continue;
                }
                let name = self.text(position);
                let query = Query { name, position, skips_values: false };
                let Some(entity) = self.scopes.unqualified(scope, query) else { continue };
                if self.scopes.kind(entity.home) == ScopeKind::Namespace
                    || !seen.insert(entity.position)
                {
                    continue;
                }
                match locals.get(&entity.position) {
                    Some(&(simple, scope)) if needed.insert(simple.at.start, simple).is_none() => {
                        pending.push((simple.specifiers.at, scope));
                        pending.extend(simple.declarators.iter().map(|item| (item.at, scope)));
                    }
                    Some(_) => {}
                    None => opaque.push(name),
                }
            }
        }
        (needed.into_values().collect(), opaque)
    }
}

/// A parameter or an alias as a declaration.
fn simple_of<'a>(context: &Context<'a>, ty: &TypeName<'a>) -> Simple<'a> {
    let item = InitDeclarator::bare(ty.declarator);
    Simple { specifiers: ty.specifiers, declarators: context.builder.slice(vec![item]), at: ty.at }
}
