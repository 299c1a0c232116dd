//! Finding what a name, qualified or not, refers to.

use rustc_hash::FxHashSet;

use crate::diagnostics::Problem;
use crate::sema::overloads::Call;
use crate::sema::prelude::*;

/// Which declarations a lookup can see.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Any,
    /// Types, templates and namespaces.
    Type,
    /// What may follow `struct` or `enum`.
    Tag,
}

/// One entity, or the declarations of overloaded functions. Empty if there is none.
pub type Found = Vec<Entity>;

fn is_function(entity: &Entity) -> bool {
    matches!(entity, Entity::Function(_) | Entity::Failed { arity: Some(_), .. })
}

fn is_wanted(entity: &Entity, want: Want) -> bool {
    match entity {
        _ if want == Want::Any => true,
        Entity::Tag(_) | Entity::Template(_) | Entity::Argument(_) | Entity::Failed { .. } => true,
        Entity::Namespace(_) | Entity::Typedef(_) | Entity::Pack { .. } => want == Want::Type,
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// The visible declarations in several scopes, as one result.
    fn find_among(&self, scopes: &[ScopeId], name: &str, position: u32, want: Want) -> Found {
        let visible = || {
            let all = scopes.iter().flat_map(|&scope| self.bindings(scope, name));
            all.filter(move |binding| {
                self.units.sees(position, binding.position) && is_wanted(&binding.entity, want)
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
                let mut all: Found = all.cloned().collect();
                all.sort_by_key(|entity| matches!(entity, Entity::Failed { .. }));
                all
            }
            _ => chosen.map(|binding| binding.entity.clone()).into_iter().collect(),
        }
    }

    /// Adds the namespaces that `scope` nominates, and those that they nominate.
    fn add_nominated(&self, scope: ScopeId, position: u32, all: &mut Vec<ScopeId>) {
        for &(namespace, from) in &self.scopes[scope].nominated {
            if self.units.sees(position, from) && !all.contains(&namespace) {
                all.push(namespace);
                self.add_nominated(namespace, position, all);
            }
        }
    }

    /// Unqualified lookup from the current scope, as the token at `position` sees it.
    pub fn find(&mut self, name: &str, position: u32, want: Want) -> Checked<Found> {
        let mut nominated = Vec::new();
        let mut in_dependent_base = Found::new();
        let mut next = Some(self.frame.scope);
        while let Some(scope) = next {
            next = self.scopes[scope].parent;
            self.add_nominated(scope, position, &mut nominated);
            let found = match self.scopes[scope].kind {
                ScopeKind::Class(class) => {
                    let found = self.find_member_through(class, name, want, false)?;
                    if found.is_empty() && in_dependent_base.is_empty() {
                        in_dependent_base = self.find_member_through(class, name, want, true)?;
                    }
                    found
                }
                ScopeKind::Namespace { .. } if !nominated.is_empty() => {
                    // A nominated namespace's names appear in the nearest one that encloses both.
                    let inside =
                        |&other: &ScopeId| self.outwards(other).any(|outer| outer == scope);
                    let mut scopes: Vec<_> = nominated.iter().copied().filter(inside).collect();
                    scopes.push(scope);
                    self.find_among(&scopes, name, position, want)
                }
                _ => self.find_among(&[scope], name, position, want),
            };
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(in_dependent_base)
    }

    /// Qualified lookup.
    pub fn find_in(
        &mut self,
        scope: ScopeId,
        name: &str,
        position: u32,
        want: Want,
    ) -> Checked<Found> {
        if let Some(class) = self.class_of_scope(scope) {
            return self.find_member(class, name, want);
        }
        let mut scopes = vec![scope];
        self.add_nominated(scope, 0, &mut scopes);
        let found = self.find_among(&scopes, name, position, want);
        if !found.is_empty() {
            return Ok(found);
        }
        let mut scopes = Vec::new();
        self.add_nominated(scope, position, &mut scopes);
        Ok(self.find_among(&scopes, name, position, want))
    }

    pub fn find_member(&mut self, class: ClassId, name: &str, want: Want) -> Checked<Found> {
        self.declare_members(class)?;
        self.find_member_through(class, name, want, true)
    }

    fn find_member_through(
        &mut self,
        class: ClassId,
        name: &str,
        want: Want,
        sees_dependent: bool,
    ) -> Checked<Found> {
        let mut found = self.find_among(&[self.classes[class].scope], name, u32::MAX, want);
        let mut index = 0;
        while found.is_empty()
            && let Some(&(base, is_dependent)) = self.classes[class].bases.get(index)
        {
            if sees_dependent || !is_dependent {
                found = self.find_member(base, name, want)?;
            }
            index += 1;
        }
        if index > 0 && self.substitution.is_some() && sees_dependent {
            self.expect_one_member(class, index, name, want, &found)?;
        }
        Ok(found)
    }

    /// The scope that `qualifiers::` names, or `None` where there is no qualifier.
    pub fn qualifier(
        &mut self,
        is_global: bool,
        qualifiers: &'a [ast::NamePart<'a>],
    ) -> Checked<Option<ScopeId>> {
        let mut scope = is_global.then_some(self.global_scope);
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
            None => match self.require_part(within, part, Want::Type)?.swap_remove(0) {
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

    pub fn find_part(
        &mut self,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        want: Want,
    ) -> Checked<Found> {
        if self.is_in_frame() && !self.is_library(part.at) && !self.is_in_template() {
            self.point = part.at.start;
        }
        match within {
            Some(scope) => self.find_in(scope, part.text, part.at.start, want),
            None => self.find(part.text, part.at.start, want),
        }
    }

    /// Like `find_part`, but the result is never empty, a failure or a pack.
    pub fn require_part(
        &mut self,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        want: Want,
    ) -> Checked<Found> {
        let found = self.find_part(within, part, want)?;
        self.settle(found, within, part, want)
    }

    pub fn settle(
        &mut self,
        found: Found,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        want: Want,
    ) -> Checked<Found> {
        if let Some(class) = within.and_then(|scope| self.class_of_scope(scope)) {
            self.expect_member_access(class, part.text, &found, part.at)?;
        }
        match found.as_slice() {
            [] => Err(self.undeclared(within, part, want)),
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

    pub fn require(&mut self, name: &'a ast::Name<'a>, want: Want) -> Checked<Found> {
        let within = self.qualifier_of(name)?;
        self.require_part(within, &name.last, want)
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
        want: Want,
    ) -> Failure {
        let (name, what) = (part.text, if want == Want::Any { "member" } else { "type" });
        let failure = match within.filter(|&scope| scope != self.global_scope) {
            Some(scope) => {
                let code =
                    if self.is_namespace(scope) { Code::Undeclared } else { Code::UnknownMember };
                self.error(
                    code,
                    part.at,
                    format!("`{}` has no {what} named `{name}`", self.show_scope(scope)),
                )
            }
            None if want == Want::Any => {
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

    /// What a call's arguments add. Only one that depends on a template's parameters sees functions
    /// that are declared after it.
    pub fn find_for_call(&mut self, call: &Call) -> Found {
        let is_late = self.is_in_template() && self.may_depend(call.at, true);
        self.find_by_arguments(
            call.name,
            call.operands,
            if is_late { u32::MAX } else { call.at.start },
        )
    }

    /// False only if the text names nothing of a template's, other than variables of plain types.
    fn may_depend(&self, at: TokenRange, follows_variables: bool) -> bool {
        let inner =
            || self.outwards(self.frame.scope).take_while(|&scope| !self.is_namespace(scope));
        let depends = |index: u32| {
            let word = self.tokens.all[index as usize].text;
            let mut bindings = inner().flat_map(|scope| self.bindings(scope, word));
            matches!(word, "auto" | "decltype")
                || bindings.any(|binding| match binding.entity {
                    Entity::Local(local) => {
                        self.locals[local].declaration.is_none_or(|declaration| {
                            let is_own = (declaration.start..declaration.end).contains(&index);
                            !is_own && (!follows_variables || self.may_depend(declaration, false))
                        })
                    }
                    _ => true,
                })
        };
        // What the compiler writes, such as a range loop's calls, stands where its operand does.
        at.start >= at.end
            || self.is_library(at)
            || inner().any(|scope| self.class_of_scope(scope).is_some())
            || (at.start..at.end).any(depends)
    }

    /// The functions that argument-dependent lookup adds.
    pub fn find_by_arguments(&mut self, name: &str, operands: &[Operand], position: u32) -> Found {
        let (mut scopes, mut seen) = (Vec::new(), FxHashSet::default());
        for operand in operands {
            if let Operand::Value(value) = operand {
                self.add_associated(value.ty, &mut scopes, &mut seen);
            }
        }
        let all = scopes.iter().flat_map(|&scope| self.bindings(scope, name));
        all.filter(|binding| {
            self.units.sees(position, binding.position) && is_function(&binding.entity)
        })
        .map(|binding| binding.entity.clone())
        .collect()
    }

    fn add_associated(
        &mut self,
        ty: Type,
        scopes: &mut Vec<ScopeId>,
        seen: &mut FxHashSet<ScopeId>,
    ) {
        let home = match self.kind(ty) {
            TypeKind::Pointer(to) | TypeKind::Array(to, _) | TypeKind::Reference { to, .. } => {
                return self.add_associated(to, scopes, seen);
            }
            TypeKind::Enum(id) => self.enums[id].scope,
            TypeKind::Class(class) => {
                // An incomplete class has no friends or bases, but its namespace counts.
                self.has_members(class);
                let info = &self.classes[class];
                if !seen.insert(info.friends) {
                    return;
                }
                scopes.push(info.friends);
                let (home, bases, instance) =
                    (info.scope, info.bases.clone(), info.instance.clone());
                for (base, _) in bases {
                    let base = self.class_type(base);
                    self.add_associated(base, scopes, seen);
                }
                for argument in instance.iter().flat_map(|(_, arguments)| arguments.iter()) {
                    if let Argument::Type(ty) = argument {
                        self.add_associated(*ty, scopes, seen);
                    }
                }
                home
            }
            _ => return,
        };
        let around: Vec<_> = self.outwards(home).skip(1).collect();
        for scope in around {
            if let Some(outer) = self.class_of_scope(scope)
                && seen.insert(self.classes[outer].friends)
            {
                scopes.push(self.classes[outer].friends);
            } else if let ScopeKind::Namespace { is_inline, .. } = self.scopes[scope].kind {
                if seen.insert(scope) && !scopes.contains(&scope) {
                    scopes.push(scope);
                    self.add_nominated(scope, 0, scopes);
                }
                if !is_inline {
                    return;
                }
            }
        }
    }
}
