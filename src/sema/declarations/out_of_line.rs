//! Declarations that stand outside their scope: definitions with a qualified name ([class.mfct]),
//! and explicit specialisations of functions and members ([temp.expl.spec]).

use super::functions::FunctionDecl;
use super::{DeclaratorDecl, TemplateHead};
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;
use crate::sema::templates::arguments::flatten;
use rustc_hash::FxHashMap;

/// A declaration with a qualified name, or an explicit specialisation of a function template.
#[derive(Clone)]
pub(super) struct OutOfLineDecl<'a> {
    pub(super) written: DeclaratorDecl<'a>,
    pub(super) headers: Vec<TemplateHead<'a>>,
    /// Where it stands.
    pub(super) scope: ScopeId,
}

/// The explicit specialisations of the function templates of one name in one scope.
#[derive(Default)]
struct ExplicitSpecializations {
    definitions: FxHashMap<FunctionId, FunctionDeclId>,
    /// Those of which we cannot tell which instance they define.
    unread: Vec<(FunctionDeclId, Failure)>,
}

#[derive(Default)]
pub(super) struct OutOfLine<'a> {
    /// By their last name.
    pub(super) declarations: FxHashMap<&'a str, Vec<OutOfLineDecl<'a>>>,
    specializations: FxHashMap<(ScopeId, &'a str), Rc<ExplicitSpecializations>>,
    /// An explicit specialisation of a member that cannot be read, and may be the one for the class
    /// with this scope; with the global scope, for any instance of this name.
    pub(super) unread_specializations: FxHashMap<(ScopeId, &'a str), Failure>,
    /// Explicit specialisations of member classes that cannot be read: the instance as written, the
    /// member's name, and where that stands.
    pub(super) unread_member_classes: Vec<(ast::NamePart<'a>, &'a str, ScopeId, Failure)>,
}

impl<'a> Checker<'a> {
    /// Those of the outside declarations of `name` that belong to `home`, each with the scope of
    /// its names and the template header that is its own. Specialisations come last.
    pub fn out_of_line_members(
        &mut self,
        context: ScopeId,
        name: &str,
    ) -> Vec<(DeclaratorDecl<'a>, ScopeId, Option<TemplateHead<'a>>)> {
        let mut all =
            self.declarations.out_of_line.declarations.get(name).cloned().unwrap_or_default();
        all.sort_by_key(|outside| {
            outside.headers.iter().filter(|header| header.is_empty()).count()
        });
        let (mut members, mut unread, mut is_specialized) = (Vec::new(), None, false);
        for outside in all {
            let is_explicit = outside.headers.first().is_some_and(|header| header.is_empty());
            match self.in_new_frame(outside.scope, outside.written.at, |checker| {
                checker.enter_declarator_scope(&outside, context)
            }) {
                Ok(Some((scope, header))) => {
                    is_specialized |= is_explicit;
                    members.push((outside.written, scope, header));
                }
                Err(failure) if is_explicit && self.may_belong(&outside, context) => {
                    unread = Some((Self::member_name(outside.written), failure))
                }
                _ => {}
            }
        }
        if let Some((name, failure)) = unread.filter(|_| !is_specialized) {
            self.declarations
                .out_of_line
                .unread_specializations
                .insert((context, name), failure.because(Cause::Unknown));
        }
        members
    }

    /// Whether a declaration whose qualifier cannot be resolved may name an instance around `home`.
    fn may_belong(&mut self, outside: &OutOfLineDecl<'a>, context: ScopeId) -> bool {
        let parts = outside.written.item.declarator.name.map_or(&[][..], |name| name.qualifiers);
        parts.iter().any(|part| self.may_name_instance(part, outside.scope, context))
    }

    fn may_name_instance(
        &mut self,
        part: &ast::NamePart<'a>,
        scope: ScopeId,
        context: ScopeId,
    ) -> bool {
        let classes = self.enclosing_scopes(context).filter_map(|scope| self.class_of_scope(scope));
        let instances: Vec<_> =
            classes.filter_map(|class| self.classes[class].instance.clone()).collect();
        instances.iter().any(|(template, arguments)| {
            self.templates[*template].name == part.text
                && self.may_start(part.arguments.unwrap_or_default(), scope, arguments, part.at)
        })
    }

    /// Fails if a member class may have an explicit specialisation that cannot be read.
    pub fn expect_class_read(&mut self, class: ClassId) -> Checked<()> {
        for (outer, name, scope, failure) in
            self.declarations.out_of_line.unread_member_classes.clone()
        {
            if name == self.program.classes[class].naming.name
                && self.may_name_instance(&outer, scope, self.classes[class].scope)
            {
                return Err(failure);
            }
        }
        Ok(())
    }

    /// Fails if a member of `home` may have an explicit specialisation that cannot be read.
    pub fn expect_specializations_read(&self, context: ScopeId, name: &'a str) -> Checked<()> {
        let is_instance = self
            .enclosing_scopes(context)
            .any(|scope| self.scopes.kind(scope) == ScopeKind::Template);
        let unread = [context, Scopes::GLOBAL].iter().find_map(|&scope| {
            self.declarations.out_of_line.unread_specializations.get(&(scope, name))
        });
        unread.filter(|_| is_instance).cloned().map_or(Ok(()), Err)
    }

    /// Fails if `function` may be defined by an explicit specialisation that cannot be read.
    pub(super) fn expect_definition_read(&mut self, function: FunctionId) -> Checked<()> {
        let Some(declared) = self.functions[function].declared else { return Ok(()) };
        let FunctionDecl { context, header, written, .. } = self.function_decls[declared];
        self.expect_specializations_read(context, self.bound_name(declared))?;
        if header.is_none() {
            return Ok(());
        }
        let known = self.specializations(declared);
        if known.definitions.contains_key(&function) {
            return Ok(());
        }
        self.declarations
            .out_of_line
            .unread_specializations
            .get(&(Scopes::GLOBAL, written.name()))
            .cloned()
            .map_or(Ok(()), Err)?;
        let (arguments, signature) = (
            flatten(&self.functions[function].arguments),
            self.functions[function].signature.clone(),
        );
        for (own, failure) in &known.unread {
            let FunctionDecl { written, scope, .. } = self.function_decls[*own];
            let explicit = written.item.declarator.name.and_then(|name| name.last.arguments);
            if self.may_start(explicit.unwrap_or_default(), scope, &arguments, written.place())
                && self.may_have_type(*own, signature.result, &signature.parameters)
            {
                let note = format!(
                    "this may be the definition of `{}`",
                    self.program.functions[function].naming.source
                );
                return Err(self.noted(failure.clone(), written.place(), note));
            }
        }
        Ok(())
    }

    fn enter_declarator_scope(
        &mut self,
        outside: &OutOfLineDecl<'a>,
        context: ScopeId,
    ) -> Checked<Option<(ScopeId, Option<TemplateHead<'a>>)>> {
        let Some(name) = outside.written.item.declarator.name else { return Ok(None) };
        let mut headers = &outside.headers[..];
        let mut within = name.is_global.then_some(Scopes::GLOBAL);
        let mut scope = context;
        for part in name.qualifiers {
            let tokens = &self.tokens.all[part.at.start as usize..part.at.end as usize];
            let is_used = |header: TemplateHead| {
                header
                    .iter()
                    .any(|parameter| tokens.iter().any(|token| Some(token.text) == parameter.name))
            };
            match (headers, part.arguments) {
                (&[header, ref rest @ ..], Some(arguments)) if is_used(header) => {
                    let Some((class, bound)) =
                        self.enclosing_instance(context, within, part, header, arguments)?
                    else {
                        return Ok(None);
                    };
                    scope = self.bind_header(header, scope, &bound);
                    (within, headers) = (Some(self.classes[class].scope), rest);
                }
                _ => {
                    let inner = self.scope_of_part(within, part)?;
                    within = Some(inner);
                    if let ([[], rest @ ..], Some(class)) = (headers, self.class_of_scope(inner))
                        && self.classes[class].instance.is_some()
                    {
                        headers = rest;
                    }
                }
            }
        }
        let named = within.unwrap_or(outside.scope);
        let is_home = named == context || self.scopes.has_inline_namespace(named, context);
        Ok(is_home.then_some((scope, headers.first().copied())))
    }

    /// The class around `home` that comes from the template or partial specialisation that
    /// `part` names, and the arguments of that definition's parameters.
    fn enclosing_instance(
        &mut self,
        context: ScopeId,
        within: Option<ScopeId>,
        part: &ast::NamePart<'a>,
        header: TemplateHead<'a>,
        arguments: &'a [ast::TemplateArgument<'a>],
    ) -> Checked<Option<(ClassId, Vec<TemplateArgument>)>> {
        let [Entity::Template(template)] = self.lookup_part(within, part, LookupKind::Type)?[..]
        else {
            return Ok(None);
        };
        let is_instance = |&class: &ClassId| {
            self.classes[class].instance.as_ref().is_some_and(|(of, _)| *of == template)
        };
        let class = self
            .enclosing_scopes(context)
            .filter_map(|scope| self.class_of_scope(scope))
            .find(is_instance);
        let Some((class, (pattern, bound))) =
            class.and_then(|class| Some((class, self.classes[class].chosen.clone()?)))
        else {
            return Ok(None);
        };
        let placeholders = self.placeholders(header, &[]);
        let scope = self.bind_header(header, self.frame.scope, &placeholders);
        let written = self.in_scope(scope, |checker| checker.template_arguments(arguments))?;
        let fits = pattern.unwrap_or_else(|| flatten(&placeholders)).starts_with(&written);
        Ok((fits && bound.len() == header.len()).then_some((class, bound)))
    }

    /// The declaration that defines an instance, which may be an explicit specialisation.
    pub fn definition(&mut self, function: FunctionId) -> Option<FunctionDeclId> {
        let declared = self.functions[function].declared?;
        if self.function_decls[declared].header.is_some()
            && let Some(&own) = self.specializations(declared).definitions.get(&function)
        {
            return Some(own);
        }
        self.defining_declaration(declared)
    }

    fn specializations(&mut self, declared: FunctionDeclId) -> Rc<ExplicitSpecializations> {
        let (context, name) = (self.function_decls[declared].context, self.bound_name(declared));
        if let Some(known) = self.declarations.out_of_line.specializations.get(&(context, name)) {
            return known.clone();
        }
        let mut all = ExplicitSpecializations::default();
        for (written, scope, header) in self.out_of_line_members(context, name) {
            if header.is_some_and(<[_]>::is_empty) {
                let own = self.new_declared(written, None, scope, context);
                self.function_decls[own].group = Some([own].into());
                let templates = self
                    .bindings(context, name)
                    .iter()
                    .map(|binding| binding.entity.clone())
                    .collect::<Vec<_>>();
                match self.without_doubt(|checker| checker.declared_instance(own, &templates)) {
                    Ok(function)
                        if self.function_decls[own].has_body()
                            || !all.definitions.contains_key(&function) =>
                    {
                        all.definitions.insert(function, own);
                    }
                    Ok(_) => {}
                    Err(failure) => all.unread.push((own, failure.because(Cause::Unknown))),
                }
            }
        }
        self.declarations
            .out_of_line
            .specializations
            .entry((context, name))
            .or_insert(Rc::new(all))
            .clone()
    }

    /// The instance, of one of `templates`, that an explicit instantiation or specialisation names.
    pub fn declared_instance(
        &mut self,
        declared: FunctionDeclId,
        templates: &[Entity],
    ) -> Checked<FunctionId> {
        let FunctionDecl { written, scope, .. } = self.function_decls[declared];
        let signature = self.pattern(declared)?;
        let arguments =
            written.item.declarator.name.and_then(|name| name.last.arguments).unwrap_or_default();
        let explicit = self.in_new_frame(scope, written.place(), |checker| {
            checker.template_arguments(arguments)
        })?;
        let ty = self.function_type(
            signature.result,
            signature.parameters.clone(),
            signature.is_variadic,
        );
        let is_const = signature.this.is_some_and(|this| this.is_const);
        let is_alike = |entity: &&Entity| matches!(entity, Entity::Function(other) if self.function_decls[*other].written.signature().is_some_and(|syntax| syntax.keywords.has(Keywords::CONST) == is_const));
        let templates: Vec<_> = templates.iter().filter(is_alike).cloned().collect();
        self.function_of_type(&templates, Some(&explicit), ty, written.place()).ok_or_else(|| {
            self.error(
                Code::NoMatchingFunction,
                written.place(),
                format!("no template `{}` has an instance of this type", written.name()),
            )
        })
    }
}
