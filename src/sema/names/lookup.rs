//! Finding what a name, qualified or not, refers to ([basic.lookup]).

use crate::diagnostics::Problem;
use crate::sema::prelude::*;

/// Which declarations a lookup can see.
#[derive(Clone, Copy, PartialEq)]
pub enum LookupKind {
    Ordinary,
    /// Types, templates and namespaces.
    Type,
    /// What may follow `struct` or `enum`.
    Tag,
}

/// One entity, or the declarations of overloaded functions. Empty if there is none.
pub type LookupResult = Vec<Entity>;

pub(super) fn is_function(entity: &Entity) -> bool {
    matches!(entity, Entity::Function(_) | Entity::Failed { arity: Some(_), .. })
}

fn is_wanted(entity: &Entity, lookup_kind: LookupKind) -> bool {
    match entity {
        _ if lookup_kind == LookupKind::Ordinary => true,
        Entity::Tag(_) | Entity::Template(_) | Entity::Argument(_) | Entity::Failed { .. } => true,
        Entity::Namespace(_) | Entity::Typedef(_) | Entity::Pack { .. } => {
            lookup_kind == LookupKind::Type
        }
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// The visible declarations in several scopes, as one result.
    fn lookup_among(
        &self,
        scopes: &[ScopeId],
        name: &str,
        position: u32,
        lookup_kind: LookupKind,
    ) -> LookupResult {
        let visible = || {
            let all = scopes.iter().flat_map(|&scope| self.bindings(scope, name));
            all.filter(move |binding| {
                self.units.sees(position, binding.position)
                    && is_wanted(&binding.entity, lookup_kind)
            })
        };
        // What could be read beats what could not, the user's beats the library's, and anything
        // beats a class of the same name.
        let chosen = visible().max_by_key(|binding| {
            let is_failed = matches!(binding.entity, Entity::Failed { .. });
            let is_users = binding.position > self.tokens.user.start;
            (!is_failed, is_users, !matches!(binding.entity, Entity::Tag(_)), binding.position)
        });
        match chosen {
            Some(binding) if matches!(binding.entity, Entity::Function(_)) => {
                let all =
                    visible().map(|binding| &binding.entity).filter(|entity| is_function(entity));
                let mut all: LookupResult = all.cloned().collect();
                all.sort_by_key(|entity| matches!(entity, Entity::Failed { .. }));
                all
            }
            _ => chosen.map(|binding| binding.entity.clone()).into_iter().collect(),
        }
    }

    /// Adds the namespaces that `scope` nominates, and those that they nominate.
    pub(super) fn add_nominated(&self, scope: ScopeId, position: u32, all: &mut Vec<ScopeId>) {
        for &(namespace, from) in &self.scopes[scope].nominated {
            if self.units.sees(position, from) && !all.contains(&namespace) {
                all.push(namespace);
                self.add_nominated(namespace, position, all);
            }
        }
    }

    /// Unqualified lookup from the current scope, as the token at `position` sees it.
    pub fn lookup_unqualified(
        &mut self,
        name: &str,
        position: u32,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        let mut nominated = Vec::new();
        let mut in_dependent_base = LookupResult::new();
        let mut next = Some(self.frame.scope);
        while let Some(scope) = next {
            next = self.scopes[scope].parent;
            self.add_nominated(scope, position, &mut nominated);
            let found = match self.scopes[scope].kind {
                ScopeKind::Class(class) => {
                    let found = self.lookup_in_bases(class, name, lookup_kind, false)?;
                    if found.is_empty() && in_dependent_base.is_empty() {
                        in_dependent_base = self.lookup_in_bases(class, name, lookup_kind, true)?;
                    }
                    found
                }
                ScopeKind::Namespace { .. } if !nominated.is_empty() => {
                    // A nominated namespace's names appear in the nearest one that encloses both.
                    let inside =
                        |&other: &ScopeId| self.enclosing_scopes(other).any(|outer| outer == scope);
                    let mut scopes: Vec<_> = nominated.iter().copied().filter(inside).collect();
                    scopes.push(scope);
                    self.lookup_among(&scopes, name, position, lookup_kind)
                }
                _ => self.lookup_among(&[scope], name, position, lookup_kind),
            };
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(in_dependent_base)
    }

    /// Qualified lookup.
    pub fn lookup_qualified(
        &mut self,
        scope: ScopeId,
        name: &str,
        position: u32,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        if let Some(class) = self.class_of_scope(scope) {
            return self.lookup_member(class, name, lookup_kind);
        }
        let mut scopes = vec![scope];
        self.add_nominated(scope, 0, &mut scopes);
        let found = self.lookup_among(&scopes, name, position, lookup_kind);
        if !found.is_empty() {
            return Ok(found);
        }
        let mut scopes = Vec::new();
        self.add_nominated(scope, position, &mut scopes);
        Ok(self.lookup_among(&scopes, name, position, lookup_kind))
    }

    pub fn lookup_member(
        &mut self,
        class: ClassId,
        name: &str,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        self.declare_members(class)?;
        self.lookup_in_bases(class, name, lookup_kind, true)
    }

    fn lookup_in_bases(
        &mut self,
        class: ClassId,
        name: &str,
        lookup_kind: LookupKind,
        sees_dependent: bool,
    ) -> Checked<LookupResult> {
        let mut found =
            self.lookup_among(&[self.classes[class].scope], name, u32::MAX, lookup_kind);
        let mut index = 0;
        while found.is_empty()
            && let Some(&(base, is_dependent)) = self.classes[class].bases.get(index)
        {
            if sees_dependent || !is_dependent {
                found = self.lookup_member(base, name, lookup_kind)?;
            }
            index += 1;
        }
        if index > 0 && self.templates.is_substituting() && sees_dependent {
            self.expect_one_member(class, index, name, lookup_kind, &found)?;
        }
        Ok(found)
    }

    /// The scope that `qualifiers::` names, or `None` where there is no qualifier.
    pub fn qualifier(
        &mut self,
        is_global: bool,
        qualifiers: &'a [ast::NamePart<'a>],
    ) -> Checked<Option<ScopeId>> {
        let mut scope = is_global.then_some(Scopes::GLOBAL);
        for part in qualifiers {
            scope = Some(self.scope_of_part(scope, part)?);
        }
        Ok(scope)
    }

    pub fn scope_of_part(
        &mut self,
        within: Option<ScopeId>,
        part: &'a ast::NamePart<'a>,
    ) -> Checked<ScopeId> {
        let ty = match part.ty {
            Some(ty) => self.type_name(ty)?,
            None => match self.require_part(within, part, LookupKind::Type)?.swap_remove(0) {
                Entity::Namespace(scope) => return Ok(scope),
                entity => self.entity_type(entity, part)?,
            },
        };
        match self.kind(ty) {
            _ if self.is_dependent(ty) => Err(Failure::Dependent),
            TypeKind::Class(class) => Ok(self.classes[class].scope),
            TypeKind::Enum(id) => Ok(self.enums[id].scope),
            _ => self.fail(
                Code::UnknownMember,
                part.at,
                format!("`{}` has no members", self.show(ty)),
            ),
        }
    }

    pub fn lookup_part(
        &mut self,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        if self.is_in_frame() && !self.is_library(part.at) && !self.is_in_template() {
            self.frame.point_of_instantiation = part.at.start;
        }
        match within {
            Some(scope) => self.lookup_qualified(scope, part.text, part.at.start, lookup_kind),
            None => self.lookup_unqualified(part.text, part.at.start, lookup_kind),
        }
    }

    /// Like `find_part`, but the result is never empty, a failure or a pack.
    pub fn require_part(
        &mut self,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        let found = self.lookup_part(within, part, lookup_kind)?;
        self.expect_found(found, within, part, lookup_kind)
    }

    pub fn expect_found(
        &mut self,
        found: LookupResult,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        if let Some(class) = within.and_then(|scope| self.class_of_scope(scope)) {
            self.expect_member_access(class, part.text, &found, part.at)?;
        }
        match found.as_slice() {
            [] => Err(self.undeclared(within, part, lookup_kind)),
            [Entity::Failed { failure, .. }] => Err(self.noted(
                failure.clone(),
                part.at,
                format!("device code needs `{}` here", part.text),
            )),
            [Entity::Pack { elements, is_open }] => {
                Ok(vec![self.pack_element(elements, *is_open, part)?])
            }
            _ => Ok(found),
        }
    }

    pub fn require(
        &mut self,
        name: &'a ast::Name<'a>,
        lookup_kind: LookupKind,
    ) -> Checked<LookupResult> {
        let within = self.qualifier_of(name)?;
        self.require_part(within, &name.last, lookup_kind)
    }

    /// The scope before a name's last part. If it is undeclared, the error shows the whole name.
    pub fn qualifier_of(&mut self, name: &'a ast::Name<'a>) -> Checked<Option<ScopeId>> {
        self.qualifier(name.is_global, name.qualifiers).map_err(|failure| match failure {
            Failure::Error(ref problem, at, _)
                if problem.code == Code::Undeclared
                    && name.qualifiers.iter().any(|part| part.at == at) =>
            {
                let parts: Vec<_> =
                    name.qualifiers.iter().chain([&name.last]).map(|part| part.text).collect();
                let message = format!("`{}` is not declared", parts.join("::"));
                failure.amend(|problem| Problem { message, ..problem })
            }
            other => other,
        })
    }

    pub fn undeclared(
        &self,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        lookup_kind: LookupKind,
    ) -> Failure {
        let (name, what) =
            (part.text, if lookup_kind == LookupKind::Ordinary { "member" } else { "type" });
        let failure = match within.filter(|&scope| scope != Scopes::GLOBAL) {
            Some(scope) => {
                let code =
                    if self.is_namespace(scope) { Code::Undeclared } else { Code::UnknownMember };
                self.error(
                    code,
                    part.at,
                    format!("`{}` has no {what} named `{name}`", self.show_scope(scope)),
                )
            }
            None if lookup_kind == LookupKind::Ordinary => {
                self.error(Code::Undeclared, part.at, format!("`{name}` is not declared"))
            }
            None => {
                self.error(Code::Undeclared, part.at, format!("there is no type named `{name}`"))
            }
        };
        let class = within.and_then(|scope| self.class_of_scope(scope));
        // The library asks its own classes only for what they have.
        if !self.is_library(part.at) && class.is_some_and(|class| self.may_lack_member(class, name))
        {
            let help = "the library's class may have only some of its members; do without this one";
            return failure.because(Cause::Unknown).help(help);
        }
        if failure.code() != Some(Code::Undeclared) || self.tokens.unread_headers.is_empty() {
            return failure;
        }
        let headers: Vec<_> = self
            .tokens
            .unread_headers
            .iter()
            .take(6)
            .map(|header| format!("<{}>", header.name))
            .collect();
        failure.help(format!("declare it, or if it is in a header that was not found ({}), give that header's directory with `-I`", headers.join(", ")))
    }
}
