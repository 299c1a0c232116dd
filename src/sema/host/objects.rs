//! The host's classes and lambdas, which need no layout to be followed.

use super::Certainty;
use super::expressions::{HostOperand, type_of};
use crate::sema::classes::DataMember;
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::declarations::functions::{CONSTRUCTOR, FunctionDecl};
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// A class whose base we lack still has its own members.
    pub(super) fn host_members(&mut self, class: ClassId, name: &str) -> Vec<Entity> {
        self.lookup_member(class, name, LookupKind::Ordinary).unwrap_or_else(|_| {
            let own = self.bindings(self.classes[class].scope, name);
            own.iter().map(|binding| binding.entity.clone()).collect()
        })
    }

    pub(super) fn host_field_type(&mut self, class: ClassId, index: usize) -> Checked<Type> {
        let member = self.data_member(class, index).ok_or(Failure::Silent)?;
        let item = member.item.ok_or(Failure::Silent)?;
        self.in_new_frame(self.classes[class].scope, item.at, |checker| {
            checker.host_type(member.specifiers, item.declarator.derivations)
        })
    }

    /// Follows what having an object uses without a call that we could see: constructors, the
    /// destructor and virtual functions, and the same of its parts.
    pub(super) fn follow_object(&mut self, ty: Type) {
        let Some(class) = self.types().class(self.types().innermost(ty)) else { return };
        if self.host.path.certainty == Certainty::Unused
            || self.is_dependent(ty)
            || !self.is_lead_type(ty)
            || !self.host.objects.insert(class)
        {
            return;
        }
        let at = self.program.classes[class].at;
        let mut parts = Vec::new();
        if self.is_library(at) {
            parts = self.type_arguments_of(class);
        } else {
            for (name, entity) in self.own_members(class) {
                match entity {
                    Entity::Function(declared)
                        if matches!(name, CONSTRUCTOR | "~")
                            || self.is_virtual(class, declared) =>
                    {
                        self.follow_plain_member(declared)
                    }
                    Entity::Field(owner, index) => {
                        parts.extend(self.host_field_type(owner, index));
                        if let Some(DataMember { specifiers, item: Some(item), .. }) =
                            self.data_member(owner, index)
                        {
                            let written = DeclaratorDecl { specifiers, item, at: item.at };
                            self.follow_member_variable(written, self.classes[owner].scope);
                        }
                    }
                    _ => {}
                }
            }
            parts.extend(self.classes[class].bases.clone().iter().map(|it| self.class_type(it.0)));
        }
        let _ = self.nested(at, |checker| {
            parts.into_iter().for_each(|part| checker.follow_object(part));
            Ok(())
        });
    }

    /// That of a class template is compiled only if it is named.
    pub(super) fn follow_static_member(&mut self, variable: VariableId) {
        let (written, scope) = self.variable_declaration(variable);
        if !self.is_namespace(scope) && self.host.variables.insert(variable) {
            self.follow_member_variable(written, scope);
        }
    }

    fn follow_member_variable(&mut self, written: DeclaratorDecl<'a>, scope: ScopeId) {
        if written.item.initializer.is_some() && self.spells_lead(written.item.at) {
            let _ = self.in_new_frame(scope, written.at, |it| it.follow_variable(written));
        }
    }

    /// What an explicit instantiation of a class instantiates.
    pub(super) fn follow_every_member(&mut self, class: ClassId) {
        for (_, entity) in self.own_members(class) {
            match entity {
                Entity::Function(declared) => self.follow_plain_member(declared),
                Entity::Tag(ty)
                    if let Some(inner) = self.types().class(ty)
                        && self.scopes.parent(self.classes[inner].scope)
                            == Some(self.classes[class].scope) =>
                {
                    self.follow_every_member(inner)
                }
                _ => {}
            }
        }
        let ty = self.class_type(class);
        self.follow_object(ty);
    }

    /// The functions are in the order of their declarations.
    fn own_members(&mut self, class: ClassId) -> Vec<(&'a str, Entity)> {
        let _ = self.declare_members(class);
        let all = self.scopes.entities(self.classes[class].scope);
        let mut all: Vec<_> = all.map(|(name, entity)| (name, entity.clone())).collect();
        all.sort_by_key(|&(name, ref entity)| match *entity {
            Entity::Function(declared) => (Some(declared), name),
            _ => (None, name),
        });
        all
    }

    fn is_virtual(&self, class: ClassId, declared: FunctionDeclId) -> bool {
        let written = self.function_decls[declared].written;
        let outline = self.parser.outline();
        self.has_virtual(class, written.name())
            || outline.outermost(written.at.indices()).any(|it| outline.text(it) == "override")
    }

    fn follow_plain_member(&mut self, declared: FunctionDeclId) {
        let FunctionDecl { header, written, .. } = self.function_decls[declared];
        if header.is_none() {
            self.follow_any_instance(declared, None, written.place());
        }
    }

    /// A lambda that is no template is compiled where it stands, and a generic one where it is called.
    pub(super) fn follow_lambda(
        &mut self,
        lambda: &'a ast::Lambda<'a>,
        at: TokenRange,
    ) -> HostOperand {
        let class = self.in_block(|checker| {
            for capture in lambda.captures.iter().filter(|it| it.initializer.is_some()) {
                let value = checker.follow_initializer(capture.initializer).pop();
                let ty = value.unwrap_or(Err(Failure::Silent)).and_then(|value| {
                    let auto = checker.dependent(Dependent::Parameter(0));
                    checker.deduce_auto(auto, &value)
                });
                checker.bind_host_local(capture.name, ty, capture.at);
            }
            checker.host_closure(lambda, at)
        });
        for declared in self.own_functions(class, "operator()") {
            self.follow_plain_member(declared);
        }
        let ty = self.class_type(class);
        self.stand_in(ty, at)
    }

    /// A function that we do not know may call these operands with anything.
    pub(super) fn follow_callbacks(&mut self, operands: &[HostOperand], why: &Failure) {
        for ty in operands.iter().filter_map(type_of) {
            let Some(class) = self.types().class(ty).filter(|_| self.is_lead_type(ty)) else {
                continue;
            };
            let found = self.host_members(class, "operator()");
            for declared in self.canonical_functions(&found) {
                let at = self.function_decls[declared].written.place();
                self.follow_any_instance(declared, Some(why.clone()), at);
            }
        }
    }
}
