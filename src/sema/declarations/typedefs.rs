//! Typedefs and aliases that are no templates ([dcl.typedef]).

use crate::sema::prelude::*;

index_vec::define_index_type! { pub struct TypedefId = u32; }

pub(super) struct Typedef<'a> {
    pub(super) name: &'a str,
    pub(super) scope: ScopeId,
    specifiers: &'a ast::Specifiers<'a>,
    declarator: &'a ast::Declarator<'a>,
    pub(super) at: TokenRange,
    ty: Lazy<Type>,
}

impl<'a> Checker<'a> {
    pub fn declare_typedef(
        &mut self,
        name: &'a str,
        specifiers: &'a ast::Specifiers<'a>,
        declarator: &'a ast::Declarator<'a>,
        at: TokenRange,
        position: u32,
    ) {
        let scope = self.frame.scope;
        let typedef = self.declarations.typedefs.push(Typedef {
            name,
            scope,
            specifiers,
            declarator,
            at,
            ty: Lazy::Pending,
        });
        self.bind(name, Entity::Typedef(typedef), position);
    }

    pub fn typedef_type(&mut self, id: TypedefId) -> Checked<Type> {
        let Typedef { scope, specifiers, declarator, at, .. } = self.declarations.typedefs[id];
        self.force(
            |checker| &mut checker.declarations.typedefs[id].ty,
            scope,
            at,
            |checker| {
                let ty = checker.declared_type(specifiers, declarator)?.0;
                let attributes = || specifiers.attributes.iter().chain(declarator.attributes);

                if let Some(alignment) = checker.alignment(attributes())? {
                    checker.align_typedef(ty, alignment, specifiers, at)?;
                }
                checker.offer_alias(id, ty);
                Ok(ty)
            },
        )
    }

    /// Lets the output call an instance of the user's template what the user does.
    fn offer_alias(&mut self, id: TypedefId, ty: Type) {
        let Typedef { name, scope, at, .. } = self.declarations.typedefs[id];
        let Some(class) = self.types().class(ty).filter(|_| ty == ty.unqualified()) else { return };
        let Class { naming, alias, at: declared, .. } = &self.program.classes[class];
        if matches!(self.scopes.kind(scope), ScopeKind::Namespace { .. })
            && !naming.arguments.is_empty()
            && !self.is_library(at)
            && !self.is_library(*declared)
            && alias.as_ref().is_none_or(|alias| name.len() < alias.name.len())
        {
            self.program.classes[class].alias = Some(self.naming(scope, name, &[]));
        }
    }

    /// The name that a typedef merely repeats, as in `typedef a::b c;`, and where that stands.
    pub fn aliased_name(&self, id: TypedefId) -> Option<(&'a ast::Name<'a>, ScopeId, TokenRange)> {
        let Typedef { scope, specifiers, declarator, at, .. } = self.declarations.typedefs[id];
        match (specifiers.ty, declarator.derivations) {
            (ast::TypeSpecifier::Named(name), []) => Some((name, scope, at)),
            _ => None,
        }
    }
}
