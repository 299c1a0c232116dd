//! Declarations ([dcl.dcl]): functions, variables, enumerations and typedefs, and their types.
//!
//! This file enters them into scopes, by name only. What they mean is worked out on demand.

mod abbreviations;
mod assertions;
pub mod attributes;
mod bodies;
pub mod enums;
mod exceptions;
pub mod functions;
mod out_of_line;
mod redeclarations;
mod signatures;
pub mod type_names;
pub mod typedefs;
pub mod variables;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::names::lookup::LookupKind;
use super::prelude::*;
use out_of_line::{OutOfLine, OutOfLineDecl};
use typedefs::Typedef;
use variables::Variable;

pub type TemplateHead<'a> = &'a [ast::TemplateParameter<'a>];

/// One declarator with all that stands before it.
#[derive(Clone, Copy)]
pub struct DeclaratorDecl<'a> {
    pub specifiers: &'a ast::Specifiers<'a>,
    pub item: &'a ast::InitDeclarator<'a>,
    /// The whole declaration.
    pub at: TokenRange,
}

impl<'a> DeclaratorDecl<'a> {
    pub fn has(&self, keywords: Keywords) -> bool {
        self.specifiers.keywords.has(keywords)
    }

    pub fn name(&self) -> &'a str {
        self.item.declarator.name.map_or("", |name| name.last.text)
    }

    /// Where to point at it.
    pub fn place(&self) -> TokenRange {
        self.item.declarator.name.map_or(self.item.at, |name| name.at)
    }

    pub fn signature(&self) -> Option<&'a ast::Signature<'a>> {
        match self.item.declarator.derivations.last() {
            Some(ast::Derivation::Function(signature)) => Some(signature),
            _ => None,
        }
    }

    pub fn attributes(&self) -> impl Iterator<Item = &'a ast::Attribute<'a>> + use<'a> {
        self.specifiers.attributes.iter().chain(self.item.declarator.attributes)
    }
}

/// What the user's namespaces hold that is checked even if no kernel names it.
#[derive(Default)]
pub struct TopLevelDecls<'a> {
    pub functions: Vec<FunctionDeclId>,
    variables: Vec<VariableId>,
    /// Explicit instantiations and specialisations.
    pub instances: Vec<(ScopeId, DeclaratorDecl<'a>)>,
    assertions: Vec<(ScopeId, &'a ast::Expr<'a>, Option<&'a ast::Expr<'a>>)>,
    pub broken: Vec<(&'a ast::Broken<'a>, TokenRange)>,
}

#[derive(Default)]
pub struct Declarations<'a> {
    typedefs: IndexVec<TypedefId, Typedef<'a>>,
    variables: IndexVec<VariableId, Variable<'a>>,
    out_of_line: OutOfLine<'a>,
    /// The class or enumeration that the specifier at a token defines in a scope.
    defined_types: FxHashMap<(u32, ScopeId), Type>,
}

impl Declarations<'_> {
    /// A specifier that several declarators share defines its type once.
    pub fn defined_type(&self, specifier: TokenRange, scope: ScopeId) -> Option<Type> {
        self.defined_types.get(&(specifier.start, scope)).copied()
    }

    pub fn define_type(&mut self, specifier: TokenRange, scope: ScopeId, ty: Type) {
        self.defined_types.insert((specifier.start, scope), ty);
    }
}

impl<'a> Checker<'a> {
    pub fn declare_all(&mut self, declarations: &'a [ast::Declaration<'a>]) {
        for declaration in declarations {
            // At namespace scope, what fails here is host code's concern until a name is needed.
            let _ = self.declare_once(declaration);
        }
    }

    /// Declares everything but fields and a function's variables. `headers` are the `template<…>`
    /// before it, and `at` includes them.
    pub fn declare(
        &mut self,
        declaration: &'a ast::Declaration<'a>,
        headers: &[TemplateHead<'a>],
        at: TokenRange,
    ) -> Checked<()> {
        use ast::DeclarationKind::*;
        let scope = self.frame.scope;
        match declaration.kind {
            Simple(simple) => self.declare_simple(simple, headers, at)?,
            Template(header, inner) => self.declare(inner, &[headers, &[header]].concat(), at)?,
            Instantiation { is_extern: false, declaration } => {
                let written = |item| {
                    (scope, DeclaratorDecl { specifiers: &declaration.specifiers, item, at })
                };
                self.top_level.instances.extend(declaration.declarators.iter().map(written));
            }
            Namespace { name, is_inline, declarations } => {
                let inner = self.open_namespace(scope, name, is_inline);
                self.in_scope(inner, |checker| checker.declare_all(declarations));
            }
            NamespaceAlias(name, target) => self.declare_using(name, target, LookupKind::Type, at),
            UsingNamespace(name) => {
                if let [Entity::Namespace(namespace)] =
                    self.require(name, LookupKind::Type).as_deref().unwrap_or_default()
                {
                    self.scopes.nominate(scope, *namespace, at.end);
                }
            }
            UsingPack(name) => {
                let found =
                    self.expand_if(true, at, |checker| checker.require(name, LookupKind::Ordinary));
                self.bind_found(name.last.text, found.map(|(each, _)| each.concat()), at);
            }
            UsingEnum(name) => {
                let ty = self.named_type(name)?;
                if let TypeKind::Enum(id) = self.kind(ty) {
                    self.complete_enum(id)?;
                    self.import_names(self.enums[id].scope, at.end, |_| true);
                }
            }
            Using(names) => names.iter().for_each(|name| {
                self.declare_using(name.last.text, name, LookupKind::Ordinary, at)
            }),
            Alias(name, ty, attributes) => match headers.last() {
                Some(header) => self.declare_alias_template(name, header, ty, attributes, at),
                None => {
                    let attributes = self
                        .arena
                        .alloc_slice_copy(&[attributes, ty.declarator.attributes].concat());
                    let declarator =
                        self.arena.alloc(ast::Declarator { attributes, ..ty.declarator });
                    self.declare_typedef(name, &ty.specifiers, declarator, at, at.end);
                }
            },
            Linkage { declarations, .. } => self.declare_all(declarations),
            StaticAssert(condition, message) if self.is_namespace(scope) => {
                if !self.is_library(at) {
                    self.top_level.assertions.push((scope, condition, message));
                }
            }
            StaticAssert(condition, message) => self.check_assertion(condition, message)?,
            Broken(broken) => self.declare_broken(broken, at),
            BrokenGuide(class, problem) => self.adopt_broken_guide(class, problem, at),
            Instantiation { .. } | Access(_) | Friend(_) | Empty => {}
        }
        Ok(())
    }

    fn declare_using(
        &mut self,
        name: &'a str,
        target: &'a ast::Name<'a>,
        lookup_kind: LookupKind,
        at: TokenRange,
    ) {
        let found = self.require(target, lookup_kind);
        self.bind_found(name, found, at);
    }

    fn bind_found(&mut self, name: &'a str, found: Checked<Vec<Entity>>, at: TokenRange) {
        match found {
            Ok(found) => found.into_iter().for_each(|entity| self.bind(name, entity, at.end)),
            Err(failure) => {
                self.bind(name, Entity::Failed { failure, arity: Some(ast::Arity::ANY) }, at.end)
            }
        }
    }

    pub fn broken_failure(&self, broken: &ast::Broken, at: TokenRange) -> Failure {
        Failure::new(self.syntax_problems[broken.problem].clone(), at)
    }

    fn declare_broken(&mut self, broken: &'a ast::Broken<'a>, at: TokenRange) {
        let failure = self.broken_failure(broken, at);
        let is_template = self.tokens.all[at.start as usize].text == "template";
        for name in broken.names.iter().chain(&broken.specialized) {
            match self.lookup_unqualified(name, at.start, LookupKind::Type).as_deref() {
                Ok([Entity::Template(template)]) if is_template => {
                    self.templates.add_unread_specialization(*template, failure.clone())
                }
                _ if broken.specialized == Some(name) => {
                    self.declarations
                        .out_of_line
                        .unread_specializations
                        .insert((Scopes::GLOBAL, name), failure.clone());
                }
                _ => {}
            }
        }
        // Device code cannot mean a host function that names what only the host has.
        let is_host = !broken.keywords.has(Keywords::DEVICE | Keywords::CONSTEXPR)
            && failure.code() == Some(Code::Undeclared);
        for (name, arity) in broken.names.iter().zip(broken.arities) {
            let arity = arity.filter(|_| !is_host);
            self.bind(name, Entity::Failed { failure: failure.clone(), arity }, at.start + 1);
        }
        if self.is_namespace(self.frame.scope) && !self.is_library(at) {
            self.top_level.broken.push((broken, at));
        }
    }

    fn declare_simple(
        &mut self,
        simple: &'a ast::Simple<'a>,
        headers: &[TemplateHead<'a>],
        at: TokenRange,
    ) -> Checked<()> {
        let specifiers = &simple.specifiers;
        if simple.declarators.is_empty() && specifiers.keywords.has(Keywords::FRIEND) {
            return Ok(());
        }
        if let (ast::TypeSpecifier::Class(class), [.., header], []) =
            (specifiers.ty, headers, simple.declarators)
        {
            // `template <class T> struct Outer<T>::Inner { … };`, which may be a template itself.
            if let Some(name) = class.name
                && headers.iter().all(|header| !header.is_empty())
                && name.qualifiers.iter().any(|part| part.arguments.is_some())
            {
                let written = DeclaratorDecl { specifiers, item: self.bare_declarator(name), at };
                let outside =
                    OutOfLineDecl { written, headers: headers.to_vec(), scope: self.frame.scope };
                self.declarations
                    .out_of_line
                    .declarations
                    .entry(name.last.text)
                    .or_default()
                    .push(outside);
                return Ok(());
            }
            let result = self.declare_class_template(class, header);
            if let (Err(failure), Some(name)) = (&result, class.name)
                && let Some(outer) = name.qualifiers.iter().find(|part| part.arguments.is_some())
            {
                self.declarations.out_of_line.unread_member_classes.push((
                    *outer,
                    name.last.text,
                    self.frame.scope,
                    failure.clone(),
                ));
            }
            return result;
        }
        self.declare_tag(simple)?;
        for item in simple.declarators {
            let (written, Some(name)) =
                (DeclaratorDecl { specifiers, item, at }, item.declarator.name)
            else {
                continue;
            };
            let is_function = written.signature().is_some();
            let is_specialization = headers.last().is_some_and(|header| header.is_empty());
            if written.has(Keywords::TYPEDEF) {
                self.declare_typedef(
                    name.last.text,
                    specifiers,
                    &item.declarator,
                    at,
                    item.declarator.at.end,
                );
            } else if written.has(Keywords::FRIEND) {
                self.declare_friend(written, headers.last().copied());
            } else if let Some(header) = headers.last()
                && !is_function
                && name.last.arguments.is_some()
                && name.qualifiers.iter().all(|part| part.arguments.is_none())
            {
                self.declare_variable_template(written, header)?;
            } else if !name.qualifiers.is_empty()
                || name.is_global
                || (is_function && is_specialization)
            {
                if is_function && is_specialization && written.has(Keywords::GLOBAL) {
                    self.top_level.instances.push((self.frame.scope, written));
                }
                let outside =
                    OutOfLineDecl { written, headers: headers.to_vec(), scope: self.frame.scope };
                self.declarations
                    .out_of_line
                    .declarations
                    .entry(Self::member_name(written))
                    .or_default()
                    .push(outside);
            } else if is_function {
                self.declare_function(written, headers.last().copied(), self.frame.scope);
            } else if let Some(header) = headers.last() {
                self.declare_variable_template(written, header)?;
            } else {
                self.declare_variable(written);
            }
        }
        Ok(())
    }

    pub fn bare_declarator(&self, name: &'a ast::Name<'a>) -> &'a ast::InitDeclarator<'a> {
        let declarator = ast::Declarator {
            name: Some(name),
            derivations: &[],
            is_pack: false,
            attributes: &[],
            at: name.at,
        };
        self.arena.alloc(ast::InitDeclarator::bare(declarator))
    }

    /// Declares the class or enumeration that a declaration's specifiers introduce.
    pub fn declare_tag(&mut self, simple: &'a ast::Simple<'a>) -> Checked<()> {
        let ty = match simple.specifiers.ty {
            ast::TypeSpecifier::Class(class) => {
                self.class_specifier(class, simple.declarators.is_empty())?
            }
            ast::TypeSpecifier::Enum(syntax) => self.enum_specifier(syntax)?,
            _ => return Ok(()),
        };
        let plain = simple.declarators.iter().find(|item| item.declarator.derivations.is_empty());
        if simple.specifiers.keywords.has(Keywords::TYPEDEF)
            && let Some(name) = plain.and_then(|item| item.declarator.name)
        {
            let named = self.naming(self.frame.scope, name.last.text, &[]);
            let naming = match self.kind(ty) {
                TypeKind::Class(class) => &mut self.program.classes[class].naming,
                TypeKind::Enum(id) => &mut self.program.enums[id].naming,
                _ => return Ok(()),
            };
            if naming.name.is_empty() {
                *naming = named;
            }
        }
        Ok(())
    }
}
