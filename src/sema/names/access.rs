//! Who may name a class's private and protected members and bases ([class.access]).
//!
//! A valid program breaks these rules only where that rules a template out, so they are checked only
//! in a substitution.

use crate::sema::classes::ClassInfo;
use crate::sema::declarations::functions::{CONSTRUCTOR, FunctionDecl};
use crate::sema::declarations::{DeclaratorDecl, TemplateHead};
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;
use ast::Access;

/// A member as an expression names it.
#[derive(Clone, Copy)]
struct NamedMember<'n> {
    /// The class in which it is looked up.
    origin: ClassId,
    name: &'n str,
    /// The overload that was chosen.
    function: Option<FunctionDeclId>,
    /// A derived class reaches such a member, if it is protected, only through its own objects.
    needs_object: bool,
}

impl<'a> Checker<'a> {
    /// Checks what a qualified name or a member access has found. Any one overload will do.
    pub(super) fn expect_member_access(
        &mut self,
        class: ClassId,
        name: &str,
        found: &[Entity],
        at: TokenRange,
    ) -> Checked<()> {
        let needs_object = found.iter().all(|entity| match *entity {
            Entity::Function(declared) => {
                !self.function_decls[declared].written.has(Keywords::STATIC)
            }
            _ => matches!(entity, Entity::Field(..)),
        });
        self.expect_access(NamedMember { origin: class, name, function: None, needs_object }, at)
    }

    pub fn expect_function_access(
        &mut self,
        class: ClassId,
        function: FunctionId,
        at: TokenRange,
    ) -> Checked<()> {
        self.functions[function]
            .declared
            .map_or(Ok(()), |declared| self.expect_declared_access(class, declared, at))
    }

    pub fn expect_declared_access(
        &mut self,
        class: ClassId,
        declared: FunctionDeclId,
        at: TokenRange,
    ) -> Checked<()> {
        let (FunctionDecl { written, context, .. }, name) =
            (&self.function_decls[declared], self.bound_name(declared));
        // An inherited constructor is as accessible as in its own class.
        let is_lifetime = matches!(name, CONSTRUCTOR | "~");
        let origin = self.class_of_scope(*context).filter(|_| is_lifetime).unwrap_or(class);
        let needs_object = !is_lifetime && !written.has(Keywords::STATIC);
        self.expect_access(NamedMember { origin, name, function: Some(declared), needs_object }, at)
    }

    fn expect_access(&mut self, named: NamedMember, at: TokenRange) -> Checked<()> {
        if !self.templates.is_substituting()
            || self.can_name(named.origin, named, at)? != Some(false)
        {
            return Ok(());
        }
        let class = &self.program.classes[named.origin].naming.source;
        self.substitution_error(at, &format!("this member of `{class}` is not accessible here"))
    }

    /// Checks the conversion of a class to its base, if that is what they are.
    pub fn expect_base_access(&mut self, derived: Type, base: Type, at: TokenRange) -> Checked<()> {
        let (Some(_), Some(origin), Some(base)) =
            (self.templates.substitution(), self.types().class(derived), self.types().class(base))
        else {
            return Ok(());
        };
        let mut class = origin;
        for index in self.base_path(origin, base).unwrap_or_default() {
            let others = self.classes[class].bases[index + 1..].to_vec();
            if others.iter().any(|&(other, _)| self.base_path(other, base).is_some()) {
                return self.substitution_error(at, "this base is ambiguous");
            }
            if !self.allows(class, self.classes[class].base_access[index], origin, false, at)? {
                return self.substitution_error(at, "this base is not accessible here");
            }
            class = self.classes[class].bases[index].0;
        }
        Ok(())
    }

    /// `None` if neither the class nor its bases have the member.
    fn can_name(
        &mut self,
        class: ClassId,
        named: NamedMember,
        at: TokenRange,
    ) -> Checked<Option<bool>> {
        let own = self.bindings(self.classes[class].scope, named.name).iter().filter(|binding| {
            named
                .function
                .is_none_or(|chosen| matches!(binding.entity, Entity::Function(it) if it == chosen))
        });
        if let Some(access) = own.map(|binding| binding.access).min() {
            return self.allows(class, access, named.origin, named.needs_object, at).map(Some);
        }
        for index in 0..self.classes[class].bases.len() {
            let (base, access) =
                (self.classes[class].bases[index].0, self.classes[class].base_access[index]);
            if let Some(is_allowed) = self.can_name(base, named, at)? {
                return Ok(Some(
                    is_allowed && self.allows(class, access, named.origin, false, at)?,
                ));
            }
        }
        Ok(None)
    }

    /// Whether what `class` declares with this access can be named here, starting from `origin`.
    fn allows(
        &mut self,
        class: ClassId,
        access: Access,
        origin: ClassId,
        needs_object: bool,
        at: TokenRange,
    ) -> Checked<bool> {
        let mut trusted = match access {
            Access::Public => return Ok(true),
            Access::Private => return self.is_member_or_friend_of(class, at),
            Access::Protected => vec![origin],
        };
        if !needs_object {
            trusted.extend(self.enclosing_classes());
        }
        while let Some(derived) = trusted.pop() {
            if self.base_path(derived, class).is_some() {
                if self.is_member_or_friend_of(derived, at)? {
                    return Ok(true);
                }
                trusted.extend(self.classes[derived].bases.iter().map(|base| base.0));
            }
        }
        Ok(false)
    }

    fn enclosing_classes(&self) -> Vec<ClassId> {
        self.enclosing_scopes(self.frame.scope)
            .filter_map(|scope| self.class_of_scope(scope))
            .collect()
    }

    /// Whether this place is in a member or a friend of the class.
    fn is_member_or_friend_of(&mut self, class: ClassId, at: TokenRange) -> Checked<bool> {
        if self.enclosing_classes().contains(&class) {
            return Ok(true);
        }
        for member in self.classes[class].syntax.and_then(|it| it.members).into_iter().flatten() {
            if self.is_in_friend(class, member, None, at)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_in_friend(
        &mut self,
        class: ClassId,
        member: &'a ast::Declaration<'a>,
        header: Option<TemplateHead<'a>>,
        at: TokenRange,
    ) -> Checked<bool> {
        let name = match member.kind {
            ast::DeclarationKind::Template(header, inner) => {
                return self.is_in_friend(class, inner, Some(header), at);
            }
            ast::DeclarationKind::Broken(broken) if broken.keywords.has(Keywords::FRIEND) => {
                return Err(self.broken_failure(broken, member.at));
            }
            ast::DeclarationKind::Simple(simple)
                if simple.specifiers.keywords.has(Keywords::FRIEND) =>
            {
                for item in simple.declarators {
                    let written =
                        DeclaratorDecl { specifiers: &simple.specifiers, item, at: member.at };
                    if let Some(function) = self.enclosing_function(written.name()) {
                        let ClassInfo { scope, friends, .. } = self.classes[class];
                        let friend = self.new_declared(written, header, scope, friends);
                        if self.is_befriended(class, function, friend, at)? {
                            return Ok(true);
                        }
                    }
                }
                return Ok(false);
            }
            ast::DeclarationKind::Friend(specifiers) => match specifiers.ty {
                ast::TypeSpecifier::Class(&ast::Class { name: Some(name), .. })
                    if name.last.arguments.is_none() =>
                {
                    name
                }
                _ => {
                    let friend = self.in_new_frame(self.classes[class].scope, at, |checker| {
                        checker.specified_type(specifiers)
                    })?;
                    return Ok(self
                        .types()
                        .class(friend)
                        .is_some_and(|it| self.enclosing_classes().contains(&it)));
                }
            },
            _ => return Ok(false),
        };
        if header.is_some() && self.templates.substitution() == Some(name.last.text) {
            let what =
                format!("a private member in the arguments of the friend `{}`", name.last.text);
            return self.refuse(at, &what, "test for it in a member function of that friend");
        }
        let mut around = self.enclosing_classes();
        around.retain(|&it| self.program.classes[it].naming.name == name.last.text);
        if around.is_empty() {
            return Ok(false);
        }
        let friend = self.friend_class(class, name, at)?;
        Ok(around.into_iter().any(|around| {
            let ty = self.class_type(around);
            match friend {
                Some(Entity::Template(template)) => self.template_of(ty) == Some(template),
                // In a template, its own name stands for the instance.
                Some(Entity::Tag(tag)) if header.is_some() => {
                    self.template_of(ty).is_some() && self.template_of(ty) == self.template_of(tag)
                }
                Some(Entity::Tag(tag)) => tag.is(ty),
                _ => false,
            }
        }))
    }

    /// The scope that a friend's name is qualified with, if it is.
    fn friend_qualifier(
        &mut self,
        class: ClassId,
        name: &'a ast::Name<'a>,
        at: TokenRange,
    ) -> Checked<Option<ScopeId>> {
        self.in_new_frame(self.classes[class].scope, at, |checker| checker.qualifier_of(name))
            .or_else(|_| {
                let what = format!(
                    "a test of a private member in the friend `{}` of many classes",
                    name.last.text
                );
                self.refuse(at, &what, "befriend the class template around it")
            })
    }

    /// What `friend class name` means. Without a qualifier the search ends in the nearest namespace,
    /// where a later declaration counts too ([namespace.memdef]).
    fn friend_class(
        &mut self,
        class: ClassId,
        name: &'a ast::Name<'a>,
        at: TokenRange,
    ) -> Checked<Option<Entity>> {
        let text = name.last.text;
        if let Some(scope) = self.friend_qualifier(class, name, at)? {
            return Ok(self.lookup_qualified(scope, text, u32::MAX, LookupKind::Tag)?.pop());
        }
        for scope in Vec::from_iter(self.enclosing_scopes(self.classes[class].scope)) {
            let found = self.lookup_qualified(scope, text, u32::MAX, LookupKind::Tag)?.pop();
            if found.is_some() || self.is_namespace(scope) {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Whether a function is the one that a friend declaration of its name in `class` means.
    fn is_befriended(
        &mut self,
        class: ClassId,
        function: FunctionDeclId,
        friend: FunctionDeclId,
        at: TokenRange,
    ) -> Checked<bool> {
        let FunctionDecl { context, written, header, .. } = self.function_decls[function];
        let Some(name) = self.function_decls[friend].written.item.declarator.name else {
            return Ok(false);
        };
        let is_instance = name.last.arguments.is_some();
        let own_scope = match self.scopes[context].kind {
            // It is defined as a friend.
            ScopeKind::Block => self.enclosing_namespace(context),
            _ => context,
        };
        let is_possible = match self.friend_qualifier(class, name, at)? {
            Some(scope) => {
                let found =
                    self.lookup_qualified(scope, written.name(), u32::MAX, LookupKind::Ordinary)?;
                scope == own_scope
                    || found.iter().any(
                        |it| matches!(*it, Entity::Function(it) if self.function_decls[it].context == context),
                    )
            }
            None if is_instance => self.is_namespace(own_scope),
            None => {
                own_scope == self.enclosing_namespace(self.classes[class].scope)
                    && header.is_some() == self.function_decls[friend].header.is_some()
            }
        };
        if !is_possible {
            return Ok(false);
        }
        let found =
            self.lookup_qualified(context, written.name(), u32::MAX, LookupKind::Ordinary)?;
        let overloads = self.canonical_functions(&found);
        if let (Ok(own), Ok(wanted), false) =
            (self.pattern(function), self.pattern(friend), is_instance)
        {
            if own.parameters != wanted.parameters {
                return Ok(false);
            }
            let is_alike = |&it: &FunctionDeclId| {
                self.pattern(it).is_ok_and(|it| it.parameters == own.parameters)
            };
            if overloads.into_iter().filter(is_alike).count() <= 1 {
                return Ok(true);
            }
        } else if overloads.len() <= 1 {
            return Ok(true);
        }
        let what = format!(
            "a test of a private member in `{}`, of which only some overloads are friends,",
            written.name()
        );
        self.refuse(at, &what, "give the friend a name of its own")
    }

    /// The function of this name in whose declaration or body this place is.
    fn enclosing_function(&self, name: &str) -> Option<FunctionDeclId> {
        let bodies = self.enclosing_scopes(self.frame.scope).filter_map(|scope| {
            match self.scopes[scope].kind {
                ScopeKind::Function(function) => self.functions[function].declared,
                _ => None,
            }
        });
        let substituted = self
            .templates
            .substituted_function()
            .filter(|_| self.templates.substitution() == Some(name));
        substituted
            .into_iter()
            .chain(bodies)
            .find(|&it| self.function_decls[it].written.name() == name)
    }
}
