//! Which names may lead to a kernel template, by the spelling of declarations alone. Host code that
//! spells none of them is never parsed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lex::TokenKind;
use crate::operators::operator_symbol;
use crate::preprocess::Tokens;
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::prelude::*;

#[derive(Default)]
pub struct Leads<'a> {
    names: FxHashSet<&'a str>,
    /// Those of functions that are compiled only if something calls them.
    templated_functions: FxHashSet<&'a str>,
}

/// The names lead wherever the tokens do.
struct Mention<'a> {
    names: Vec<&'a str>,
    at: TokenRange,
    /// The first name is that of a function template, or of a class template's member function.
    is_templated_function: bool,
}

impl<'a> Mention<'a> {
    fn plain(name: &'a str, at: TokenRange) -> Self {
        Self { names: vec![name], at, is_templated_function: false }
    }
}

pub fn is_host_function(written: DeclaratorDecl) -> bool {
    written.signature().is_some()
        && !written.has(Keywords::GLOBAL)
        && (written.has(Keywords::HOST) || !written.has(Keywords::DEVICE))
}

impl<'a> Leads<'a> {
    pub fn find(
        declarations: &'a [ast::Declaration<'a>],
        kernels: FxHashSet<&'a str>,
        tokens: &Tokens<'a>,
    ) -> Self {
        let mut mentions = Vec::new();
        for declaration in declarations.iter().filter(|it| it.at.start >= tokens.user.start) {
            add_mentions(declaration, false, tokens, &mut mentions);
        }
        let mut by_word: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, Mention { at, .. }) in mentions.iter().enumerate() {
            let words = tokens.all[at.indices()].iter();
            for word in words.filter(|it| it.kind == TokenKind::Identifier) {
                let spellers = by_word.entry(word.text).or_default();
                spellers.extend((spellers.last() != Some(&index)).then_some(index));
            }
        }
        let mut pending = Vec::from_iter(kernels.iter().copied());
        let mut leads = Self { names: kernels, ..Self::default() };
        while let Some(lead) = pending.pop() {
            for index in by_word.remove(lead).unwrap_or_default() {
                let Mention { names, is_templated_function, .. } = &mentions[index];
                pending.extend(names.iter().filter(|name| leads.names.insert(name)));
                leads.templated_functions.extend(names.first().filter(|_| *is_templated_function));
            }
        }
        leads
    }

    pub fn add(&mut self, name: &'a str) {
        self.names.insert(name);
    }

    pub fn is_templated_function(&self, name: &str) -> bool {
        self.templated_functions.contains(name)
    }
}

fn add_mentions<'a>(
    declaration: &'a ast::Declaration<'a>,
    is_templated: bool,
    tokens: &Tokens,
    all: &mut Vec<Mention<'a>>,
) {
    use ast::DeclarationKind::*;
    match declaration.kind {
        Namespace { declarations, .. } | Linkage { declarations } => {
            declarations.iter().for_each(|inner| add_mentions(inner, is_templated, tokens, all));
        }
        Template(_, inner) => add_mentions(inner, true, tokens, all),
        Alias(name, ..) => all.push(Mention::plain(name, declaration.at)),
        Broken(&ast::Broken { names, host_body: Some(_), .. }) => {
            let is_templated_function =
                is_templated || tokens.all[declaration.at.start as usize].text == "template";
            all.push(Mention { names: names.to_vec(), at: declaration.at, is_templated_function });
        }
        Simple(simple) => {
            if let ast::TypeSpecifier::Class(class) = simple.specifiers.ty
                && let Some(members) = class.members
            {
                all.extend(class.name.map(|name| Mention::plain(name.last.text, class.at)));
                members.iter().for_each(|member| add_mentions(member, is_templated, tokens, all));
            }
            for item in simple.declarators {
                let written =
                    DeclaratorDecl { specifiers: &simple.specifiers, item, at: simple.at };
                all.extend(mention(written, is_templated));
            }
        }
        _ => {}
    }
}

fn mention<'a>(written: DeclaratorDecl<'a>, is_templated: bool) -> Option<Mention<'a>> {
    let name = written.item.declarator.name?;
    let Some(signature) = written.signature() else {
        return Some(Mention::plain(name.last.text, written.at));
    };
    if !is_host_function(written) {
        return None;
    }
    let is_auto = |it: &ast::Parameter| matches!(it.ty.specifiers.ty, ast::TypeSpecifier::Auto(_));
    if !is_templated && !signature.parameters.iter().any(is_auto) {
        // Its body is a root, so its callers learn of nothing but its type.
        return Some(Mention::plain(name.last.text, written.specifiers.at));
    }
    let mut names = vec![name.last.text];
    // Constructors and operators are used without their names, but not without their classes.
    names.extend(name.qualifiers.last().map(|class| class.text));
    if operator_symbol(name.last.text).is_some() {
        names.extend(signature.parameters.iter().filter_map(|it| match it.ty.specifiers.ty {
            ast::TypeSpecifier::Named(class) => Some(class.last.text),
            _ => None,
        }));
    }
    Some(Mention { names, at: written.at, is_templated_function: true })
}

impl Checker<'_> {
    pub(super) fn spells_lead(&self, at: TokenRange) -> bool {
        self.tokens.all[at.indices()].iter().any(|token| self.host.leads.names.contains(token.text))
    }

    /// A lambda may be handed to a template that names no kernel itself.
    pub(super) fn is_lead_type(&self, ty: Type) -> bool {
        self.mentions_class(ty, &|class| {
            class.is_closure || self.host.leads.names.contains(class.naming.name.as_str())
        })
    }

    /// Whether an argument of a template around the current scope leads to a kernel.
    pub(super) fn has_lead_argument(&self) -> bool {
        let is_lead = |entity: &Entity| match entity {
            Entity::Argument(TemplateArgument::Type(ty)) => self.is_lead_type(*ty),
            Entity::Argument(TemplateArgument::Template(template)) => {
                self.host.leads.names.contains(self.templates[*template].name)
            }
            Entity::Argument(TemplateArgument::Function(function)) => self
                .host
                .leads
                .names
                .contains(self.program.functions[*function].naming.name.as_str()),
            _ => false,
        };
        self.enclosing_scopes(self.frame.scope)
            .filter(|&scope| self.scopes.kind(scope) == ScopeKind::Template)
            .flat_map(|scope| self.scopes.entities(scope))
            .any(|(_, entity)| match entity {
                Entity::Pack { elements, .. } => elements.iter().any(is_lead),
                entity => is_lead(entity),
            })
    }

    /// Whether such a class is the type, what it points to, or among its template arguments.
    pub fn mentions_class(&self, ty: Type, is_wanted: &dyn Fn(&Class) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match *self.types().kind(ty) {
                TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                    pending.push(to)
                }
                TypeKind::Class(class) if is_wanted(&self.program.classes[class]) => return true,
                TypeKind::Class(class) if seen.insert(class) => {
                    pending.extend(self.type_arguments_of(class))
                }
                _ => {}
            }
        }
        false
    }

    pub(super) fn type_arguments_of(&self, class: ClassId) -> Vec<Type> {
        let arguments = self.classes[class].instance.iter().flat_map(|(_, all)| all.iter());
        arguments.filter_map(TemplateArgument::as_type).collect()
    }
}
