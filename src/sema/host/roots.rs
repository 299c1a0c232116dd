//! Where following starts: the host code that is compiled whether or not anything calls it.

use super::calls::unknown_argument;
use super::leads::is_host_function;
use super::{Certainty, HostBody, Path, Visit};
use crate::sema::declarations::{DeclaratorDecl, TemplateHead};
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub(super) fn follow_roots(&mut self, declarations: &'a [ast::Declaration<'a>]) {
        let mut elsewhere = Vec::new();
        let users = declarations.partition_point(|it| self.is_library(it.at));
        self.follow_declarations(&declarations[users..], Scopes::GLOBAL, &mut elsewhere);
        // What `extern template` names is another file's to instantiate, unless this one has.
        let own = self.host.pending.len();
        for (scope, simple) in elsewhere {
            let _ = self.in_new_frame(scope, simple.at, |it| it.follow_instantiation(simple));
        }
        self.host.pending.truncate(own);
    }

    fn follow_declarations(
        &mut self,
        declarations: &'a [ast::Declaration<'a>],
        scope: ScopeId,
        elsewhere: &mut Vec<(ScopeId, &'a ast::Simple<'a>)>,
    ) {
        for declaration in declarations {
            if self.spells_lead(declaration.at) {
                let _ = self.in_new_frame(scope, declaration.at, |checker| {
                    checker.follow_root(declaration, None, elsewhere)
                });
            }
        }
    }

    fn follow_root(
        &mut self,
        declaration: &'a ast::Declaration<'a>,
        header: Option<TemplateHead<'a>>,
        elsewhere: &mut Vec<(ScopeId, &'a ast::Simple<'a>)>,
    ) -> Checked<()> {
        use ast::DeclarationKind::*;
        let (scope, at) = (self.frame.scope, declaration.at);
        match declaration.kind {
            Namespace { name, is_inline, declarations } => {
                let inner = self.open_namespace(scope, name, is_inline);
                self.follow_declarations(declarations, inner, elsewhere);
            }
            Linkage { declarations } => self.follow_declarations(declarations, scope, elsewhere),
            // An explicit specialisation is compiled like any other definition.
            Template([], inner) => self.follow_root(inner, header, elsewhere)?,
            Template(own, inner) if header.is_none() => {
                self.follow_root(inner, Some(own), elsewhere)?
            }
            Instantiation { is_extern: true, declaration } => elsewhere.push((scope, declaration)),
            Instantiation { declaration, .. } => self.follow_instantiation(declaration)?,
            Broken(&ast::Broken { host_body: Some(body), .. }) => {
                let is_template = self.tokens.all[at.start as usize].text == "template";
                let certainty = if is_template { Certainty::Unused } else { Certainty::Sure };
                let (body, path) =
                    (HostBody::Function(body), Path { certainty, ..Path::default() });
                self.host.pending.push_back(Visit { scope, parameters: &[], body, at, path });
            }
            Simple(simple) => {
                if let (ast::TypeSpecifier::Class(class), None) = (simple.specifiers.ty, header) {
                    let _ = self.follow_class_definition(class, elsewhere);
                }
                for item in simple.declarators {
                    let written = DeclaratorDecl { specifiers: &simple.specifiers, item, at };
                    if is_host_function(written) {
                        self.follow_definition(written, header);
                    } else if header.is_none()
                        && written.signature().is_none()
                        && !written.has(Keywords::TYPEDEF)
                    {
                        let _ = self.follow_variable(written);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn follow_class_definition(
        &mut self,
        syntax: &'a ast::Class<'a>,
        elsewhere: &mut Vec<(ScopeId, &'a ast::Simple<'a>)>,
    ) -> Checked<()> {
        let members = syntax.members.ok_or(Failure::Silent)?;
        let ty = match syntax.name.filter(|name| name.last.arguments.is_some()) {
            Some(specialization) => self.named_type(specialization)?,
            None => self.class_specifier(syntax, false)?,
        };
        let class = self.types().class(ty).ok_or(Failure::Silent)?;
        let _ = self.declare_members(class);
        self.follow_declarations(members, self.classes[class].scope, elsewhere);
        self.follow_object(ty);
        Ok(())
    }

    fn follow_definition(&mut self, written: DeclaratorDecl<'a>, header: Option<TemplateHead<'a>>) {
        let (Some(ast::Initializer::Body(body)), Some(name)) =
            (written.item.initializer, written.item.declarator.name)
        else {
            return;
        };
        // The members of a class template are followed where its instances are used.
        if header.is_some() && name.qualifiers.iter().any(|part| part.arguments.is_some()) {
            return;
        }
        let context = self.qualifier_of(name).ok().flatten().unwrap_or(self.frame.scope);
        if let Some(class) = self.class_of_scope(context) {
            let _ = self.declare_members(class);
        }
        let (written, header) = self.expand_abbreviations(written, header);
        let (mut scope, mut certainty) = (context, Certainty::Sure);
        if let Some(header) = header {
            let arguments: Vec<_> = header.iter().map(|it| unknown_argument(self, it)).collect();
            (scope, certainty) = (self.bind_header(header, context, &arguments), Certainty::Unused);
        }
        if self.host.visited.insert((written.item.at.start, context, Vec::new(), certainty)) {
            self.host.pending.push_back(Visit {
                scope,
                parameters: written.signature().map_or(&[], |it| it.parameters),
                body: HostBody::Function(body),
                at: written.at,
                path: Path { certainty, ..Path::default() },
            });
        }
    }

    /// [temp.explicit]
    fn follow_instantiation(&mut self, simple: &'a ast::Simple<'a>) -> Checked<()> {
        let [item] = simple.declarators else {
            let ty = self.specified_type(&simple.specifiers)?;
            self.follow_every_member(self.types().class(ty).ok_or(Failure::Silent)?);
            return Ok(());
        };
        let written = DeclaratorDecl { specifiers: &simple.specifiers, item, at: simple.at };
        let (name, signature) =
            item.declarator.name.zip(written.signature()).ok_or(Failure::Silent)?;
        let within = self.qualifier_of(name)?;
        let class = within.and_then(|scope| self.class_of_scope(scope));
        let found = match class {
            Some(class) => self.host_members(class, Self::member_name(written)),
            None => self.require(name, LookupKind::Ordinary)?,
        };
        if found.iter().any(|entity| self.is_kernel(entity)) {
            return Ok(());
        }
        let explicit = self.host_arguments(&name.last);
        let scope = within.filter(|_| class.is_some()).unwrap_or(self.frame.scope);
        let mut operands = Vec::new();
        for ast::Parameter { ty: written, .. } in signature.parameters {
            let ty = self.in_scope(scope, |checker| checker.type_name(written));
            if !ty.as_ref().is_ok_and(|ty| ty.is(Type::VOID)) {
                operands.push(ty.and_then(|ty| self.stand_in(ty, written.at)));
            }
        }
        self.follow_overloads(&found, explicit, None, Some(&operands), name.at).map(drop)
    }
}
