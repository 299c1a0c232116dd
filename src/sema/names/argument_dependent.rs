//! The functions that a call finds through its arguments' types ([basic.lookup.argdep]).

use super::lookup::{LookupResult, is_function};
use crate::sema::overloads::Call;
use crate::sema::prelude::*;
use rustc_hash::FxHashSet;

impl<'a> Checker<'a> {
    /// What a call's arguments add. Only one that depends on a template's parameters sees functions
    /// that are declared after it.
    pub fn lookup_for_call(&mut self, call: &Call) -> LookupResult {
        let is_late = self.is_in_template() && self.may_depend(call.at, true);
        self.lookup_argument_dependent(
            call.name,
            call.operands,
            if is_late { u32::MAX } else { call.at.start },
        )
    }

    /// False only if the text names nothing of a template's, other than variables of plain types.
    fn may_depend(&self, at: TokenRange, follows_variables: bool) -> bool {
        let inner = || {
            self.enclosing_scopes(self.frame.scope).take_while(|&scope| !self.is_namespace(scope))
        };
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
    pub fn lookup_argument_dependent(
        &mut self,
        name: &str,
        operands: &[Operand],
        position: u32,
    ) -> LookupResult {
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
        let context = match self.kind(ty) {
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
                let (context, bases, instance) =
                    (info.scope, info.bases.clone(), info.instance.clone());
                for (base, _) in bases {
                    let base = self.class_type(base);
                    self.add_associated(base, scopes, seen);
                }
                for argument in instance.iter().flat_map(|(_, arguments)| arguments.iter()) {
                    if let TemplateArgument::Type(ty) = argument {
                        self.add_associated(*ty, scopes, seen);
                    }
                }
                context
            }
            _ => return,
        };
        let around: Vec<_> = self.enclosing_scopes(context).skip(1).collect();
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
