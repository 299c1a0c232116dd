//! Which declarations are of the same thing, and which of them defines it ([basic.link],
//! [basic.def.odr]).

use super::functions::FunctionDecl;
use crate::sema::prelude::*;

/// A token in a form that two declarations of one function agree on.
#[derive(PartialEq)]
enum SignatureToken<'a> {
    Text(&'a str),
    TemplateParameter(usize),
    Parameter(usize),
    /// What a parameter of an enclosing template stands for.
    Outer(TemplateArgument),
}

impl<'a> Checker<'a> {
    /// All declarations of the same function as `declared`.
    pub fn redeclarations(&mut self, declared: FunctionDeclId) -> Rc<[FunctionDeclId]> {
        if self.function_decls[declared].group.is_none() {
            self.link_redeclarations(
                self.function_decls[declared].context,
                self.bound_name(declared),
            );
        }
        self.function_decls[declared].group.get_or_insert_with(|| [declared].into()).clone()
    }

    fn link_redeclarations(&mut self, context: ScopeId, name: &str) {
        let own = |entity: &Entity| {
            if let Entity::Function(declared) = *entity { Some(declared) } else { None }
        };
        let inside: Vec<_> = self
            .bindings(context, name)
            .iter()
            .filter_map(|binding| own(&binding.entity))
            .filter(|&declared| self.function_decls[declared].context == context)
            .collect();
        // While signatures are resolved, each declaration stands for itself.
        for &declared in &inside {
            self.function_decls[declared].group = Some([declared].into());
        }
        let mut groups: Vec<Vec<FunctionDeclId>> = Vec::new();
        for &declared in &inside {
            match self.redeclared_among(declared, &groups, false) {
                Some(index) => groups[index].push(declared),
                None => groups.push(vec![declared]),
            }
        }
        for (written, scope, header) in self.out_of_line_members(context, name) {
            if written.signature().is_some() && header.is_none_or(|header| !header.is_empty()) {
                let declared = self.new_declared(written, header, scope, context);
                if let Some(index) = self.redeclared_among(declared, &groups, true) {
                    groups[index].push(declared);
                }
            }
        }
        let class = |checker: &Self, declared: FunctionDeclId| {
            (
                checker.function_decls[declared].header.is_some(),
                checker.function_decls[declared].written.has(Keywords::GLOBAL),
            )
        };
        let classes: Vec<_> = groups.iter().map(|group| class(self, group[0])).collect();
        for (group, class) in groups.into_iter().zip(&classes) {
            let group: Rc<[FunctionDeclId]> = group.into();
            for &declared in group.iter() {
                self.function_decls[declared].group = Some(group.clone());
                self.function_decls[declared].is_overloaded =
                    classes.iter().filter(|other| *other == class).count() > 1;
            }
        }
    }

    /// The earlier group that a declaration redeclares. Templates that differ only in what a
    /// pattern cannot express, such as `enable_if` conditions, are told apart by their text.
    fn redeclared_among(
        &mut self,
        declared: FunctionDeclId,
        groups: &[Vec<FunctionDeclId>],
        is_out_of_line: bool,
    ) -> Option<usize> {
        let FunctionDecl { header, written, .. } = self.function_decls[declared];
        let has_body = self.function_decls[declared].has_body();
        let mut fitting = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let is_defined = group.iter().any(|&other| self.function_decls[other].has_body());
            // A user's function never redeclares the library's; overload resolution prefers it.
            let first = self.function_decls[group[0]].written;
            let is_internal = self.is_internal(
                first.specifiers.keywords | written.specifiers.keywords,
                self.function_decls[declared].context,
            );
            let has_same_author = self.is_library(first.at) == self.is_library(written.at)
                && (!is_internal || self.is_same_unit(first.at, written.at));
            if (is_out_of_line || has_same_author && !(has_body && is_defined))
                && self.has_same_signature(declared, group[0], is_out_of_line)
            {
                fitting.push(index);
            }
        }
        if header.is_none() {
            return fitting.first().copied();
        }
        let text = self.fingerprint(declared);
        let exact =
            fitting.iter().copied().find(|&index| self.fingerprint(groups[index][0]) == text);
        let is_loose = |&index: &usize| {
            is_out_of_line
                || has_body
                    != groups[index].iter().any(|&other| self.function_decls[other].has_body())
        };
        let is_plain =
            text.iter().filter(|it| !matches!(it, SignatureToken::TemplateParameter(_))).count()
                <= 1;
        exact.or_else(|| fitting.into_iter().find(is_loose).filter(|_| is_out_of_line || is_plain))
    }

    fn has_same_signature(
        &mut self,
        a: FunctionDeclId,
        b: FunctionDeclId,
        is_out_of_line: bool,
    ) -> bool {
        let kinds = |declared: &FunctionDecl<'a>| {
            declared.header.map(|header| {
                header
                    .iter()
                    .map(|one| (std::mem::discriminant(&one.kind), one.is_pack))
                    .collect::<Vec<_>>()
            })
        };
        let (first, second) = (&self.function_decls[a], &self.function_decls[b]);
        if first.parameters().len().max(1) != second.parameters().len().max(1)
            || kinds(first) != kinds(second)
            || self.constraint_text(first) != self.constraint_text(second)
        {
            return false;
        }
        let results_count = first.header.is_some() || first.written.name() == "operator";
        let (Ok(a), Ok(b)) = (self.pattern(a), self.pattern(b)) else { return false };
        // A static member's definition does not repeat `static`.
        let has_same_object = (a.this == b.this && a.rvalue_qualifier == b.rvalue_qualifier)
            || (is_out_of_line && b.this.is_none());
        a.parameters == b.parameters
            && a.is_variadic == b.is_variadic
            && has_same_object
            && (!results_count || a.result == b.result)
    }

    /// The tokens of a part of a declaration, whatever its parameters are called.
    fn signature_tokens(
        &self,
        declared: &FunctionDecl<'a>,
        at: TokenRange,
    ) -> Vec<SignatureToken<'a>> {
        let header = declared.header.unwrap_or_default();
        let parameter = |name: &str| {
            let is_named =
                |it: &ast::Parameter| it.ty.declarator.name.is_some_and(|it| it.last.text == name);
            let outer = || {
                let bindings =
                    self.enclosing_scopes(declared.scope).map(|scope| self.bindings(scope, name));
                match &bindings.flatten().next()?.entity {
                    Entity::Argument(argument) => Some(SignatureToken::Outer(argument.clone())),
                    _ => None,
                }
            };
            (header
                .iter()
                .position(|it| it.name == Some(name))
                .map(SignatureToken::TemplateParameter))
            .or_else(|| {
                declared.parameters().iter().position(is_named).map(SignatureToken::Parameter)
            })
            .or_else(outer)
        };
        let mut previous = "";
        let tokens = self.tokens.all[at.start as usize..at.end as usize].iter();
        tokens
            .map(|token| match std::mem::replace(&mut previous, token.text) {
                "::" | "." | "->" => SignatureToken::Text(token.text),
                _ => parameter(token.text).unwrap_or(SignatureToken::Text(token.text)),
            })
            .collect()
    }

    fn constraint_text(&self, declared: &FunctionDecl<'a>) -> Vec<SignatureToken<'a>> {
        let mut text = Vec::new();
        for (index, parameter) in declared.header.unwrap_or_default().iter().enumerate() {
            if let Some(concept) = parameter.concept {
                text.extend(self.signature_tokens(declared, concept.at));
                text.push(SignatureToken::TemplateParameter(index));
            }
            text.extend(
                parameter.clause.iter().flat_map(|it| self.signature_tokens(declared, it.at)),
            );
        }
        text.extend(
            declared
                .written
                .item
                .clause
                .iter()
                .flat_map(|it| self.signature_tokens(declared, it.at)),
        );
        text
    }

    /// The text of a template's value parameters' types and of the types that its pattern lost.
    fn fingerprint(&mut self, declared: FunctionDeclId) -> Vec<SignatureToken<'a>> {
        let unknown = self.dependent(Dependent::Unknown);
        let Ok(pattern) = self.pattern(declared) else { return Vec::new() };
        let FunctionDecl { header, written, .. } = self.function_decls[declared];
        let header = header.unwrap_or_default();
        let mut specifiers: Vec<_> = header
            .iter()
            .filter_map(|one| {
                if let ast::TemplateParameterKind::Value(ty) = one.kind {
                    Some(&ty.specifiers)
                } else {
                    None
                }
            })
            .collect();
        let is_lost = |ty: Type| {
            self.types().pointee(ty).or(self.types().referent(ty)).unwrap_or(ty).is(unknown)
        };
        specifiers.extend(Some(written.specifiers).filter(|_| is_lost(pattern.result)));
        let parameters = self.function_decls[declared].parameters();
        specifiers.extend(
            pattern
                .parameters
                .iter()
                .zip(&pattern.positions)
                .filter(|(ty, _)| is_lost(**ty))
                .map(|(_, &position)| &parameters[position].ty.specifiers),
        );
        let names = specifiers.iter().filter_map(|specifiers| {
            if let ast::TypeSpecifier::Named(name) = specifiers.ty { Some(name.at) } else { None }
        });
        names.flat_map(|at| self.signature_tokens(&self.function_decls[declared], at)).collect()
    }

    /// The declaration that has the body.
    pub fn defining_declaration(&mut self, declared: FunctionDeclId) -> Option<FunctionDeclId> {
        let defines = |other: &FunctionDecl| other.has_body() || other.is_defaulted();
        self.redeclarations(declared)
            .iter()
            .rev()
            .copied()
            .find(|&other| defines(&self.function_decls[other]))
    }

    pub fn is_host_only(&mut self, function: FunctionId) -> bool {
        let Some(declared) = self.functions[function].declared else { return false };
        let definition =
            self.definition(function).map(|definition| &self.function_decls[definition]);
        let device = Keywords::DEVICE | Keywords::GLOBAL | Keywords::CONSTEXPR;
        let is_device = definition
            .is_some_and(|definition| definition.written.has(device) || definition.is_defaulted());
        !is_device
            && !self.is_library(self.function_decls[declared].written.at)
            && !self.keywords(declared).has(device)
    }
}
