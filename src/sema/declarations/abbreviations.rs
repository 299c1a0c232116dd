//! Function declarations that stand for longer ones, written out ([dcl.fct]).

use super::{DeclaratorDecl, TemplateHead};
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// Gives each `auto` parameter a template parameter. A literal operator must say `long double`,
    /// which is `double` on the device.
    pub fn expand_abbreviations(
        &self,
        written: DeclaratorDecl<'a>,
        header: Option<TemplateHead<'a>>,
    ) -> (DeclaratorDecl<'a>, Option<TemplateHead<'a>>) {
        let is_literal_operator = written.name().starts_with("operator\"");
        let is_short = |parameter: &ast::Parameter| {
            is_literal_operator || matches!(parameter.ty.specifiers.ty, ast::TypeSpecifier::Auto(_))
        };
        let Some(signature) = written.signature().filter(|it| it.parameters.iter().any(is_short))
        else {
            return (written, header);
        };
        let mut all = header.unwrap_or_default().to_vec();
        let parameters = self.arena.alloc_slice_copy(signature.parameters);
        for ast::Parameter { ty, .. } in parameters.iter_mut() {
            ty.specifiers.ty = match ty.specifiers.ty {
                ast::TypeSpecifier::Auto(concept) => {
                    let name = &*self.arena.alloc_str(&format!("auto:{}", all.len()));
                    all.push(ast::TemplateParameter {
                        name: Some(name),
                        is_pack: ty.declarator.is_pack,
                        concept,
                        ..ast::TemplateParameter::unnamed(ast::TemplateParameterKind::Type)
                    });
                    ast::TypeSpecifier::Named(self.plain_name(name, ty.at))
                }
                ast::TypeSpecifier::Fundamental(["long", "double"]) if is_literal_operator => {
                    ast::TypeSpecifier::Fundamental(&["double"])
                }
                other => other,
            };
        }
        let header =
            if all.is_empty() { header } else { Some(&*self.arena.alloc_slice_copy(&all)) };
        (self.with_parameters(written, parameters), header)
    }

    pub fn with_parameters(
        &self,
        written: DeclaratorDecl<'a>,
        parameters: &'a [ast::Parameter<'a>],
    ) -> DeclaratorDecl<'a> {
        let mut item = *written.item;
        let mut derivations = item.declarator.derivations.to_vec();
        let signature = match derivations.pop() {
            Some(ast::Derivation::Function(&signature)) => signature,
            _ => ast::Signature::default(),
        };
        derivations.push(ast::Derivation::Function(
            self.arena.alloc(ast::Signature { parameters, ..signature }),
        ));
        item.declarator.derivations = self.arena.alloc_slice_copy(&derivations);
        DeclaratorDecl { item: self.arena.alloc(item), ..written }
    }
}
