//! Templates ([temp]): their declarations, arguments, deduction, constraints and instances.
//!
//! An instance is the template's syntax, checked again in a scope that binds its parameters. A
//! pattern is the same with placeholders for them, and deduction matches that.

pub mod arguments;
mod constraints;
mod declarations;
mod deduction;
pub mod guides;
mod instantiation;
pub mod packs;
mod partial_ordering;
mod recovery;
mod sfinae;
mod specializations;
mod traits;

use std::ops::{Index, IndexMut};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::declarations::{DeclaratorDecl, TemplateHead};
use super::prelude::*;

/// The explicit specialisations by their arguments, and those that must be matched.
type SpecializationIndex = (FxHashMap<Rc<[TemplateArgument]>, usize>, Vec<usize>);

index_vec::define_index_type! { pub struct TemplateId = u32; }

pub struct Template<'a> {
    pub name: &'a str,
    /// The header of each declaration, and its scope. The definition's comes first.
    headers: Vec<(TemplateHead<'a>, ScopeId)>,
    primary: Definition<'a>,
    specializations: Vec<Specialization<'a>>,
    /// The user's deduction guides.
    guides: Vec<FunctionDeclId>,
    /// A guide that does not parse.
    unread_guide: Option<Failure>,
    /// The guides that its constructors imply.
    implied_guides: Option<Rc<[FunctionDeclId]>>,
    is_defined: bool,
    /// It has looked for definitions outside its class.
    has_adopted: bool,
    index: Option<Rc<SpecializationIndex>>,
    /// A specialisation that does not parse, and so may be the one that an instance needs.
    unread: Option<Failure>,
    /// By the arguments as given, and as completed with defaults.
    instances: FxHashMap<Vec<TemplateArgument>, Instance>,
    at: TokenRange,
}

#[derive(Clone, Copy)]
enum Definition<'a> {
    Class(&'a ast::Class<'a>),
    Alias(&'a ast::TypeName<'a>, &'a [ast::Attribute<'a>]),
    Variable(DeclaratorDecl<'a>),
}

#[derive(Clone, Copy)]
enum Instance {
    Type(Type),
    Variable(VariableId),
    Concept(bool),
}

struct Specialization<'a> {
    header: TemplateHead<'a>,
    scope: ScopeId,
    arguments: &'a [ast::TemplateArgument<'a>],
    definition: Definition<'a>,
    pattern: Lazy<Rc<[TemplateArgument]>>,
    at: TokenRange,
}

impl Specialization<'_> {
    fn is_only_declared(&self) -> bool {
        matches!(self.definition, Definition::Class(class) if class.members.is_none())
    }
}

impl<'a> Template<'a> {
    fn members(&self) -> &'a [ast::Declaration<'a>] {
        match self.primary {
            Definition::Class(class) => class.members.unwrap_or_default(),
            _ => &[],
        }
    }

    /// Its constraint, if it is a concept.
    fn concept(&self) -> Option<&'a ast::Expr<'a>> {
        let Definition::Variable(written) = self.primary else { return None };
        let Some(ast::Initializer::Copy(constraint)) = written.item.initializer else {
            return None;
        };
        written.has(Keywords::CONCEPT).then_some(constraint)
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.primary, Definition::Variable(_))
    }
}

#[derive(Default)]
pub struct Templates<'a> {
    all: IndexVec<TemplateId, Template<'a>>,
    /// The lists that [`Dependent::Applied`] refers to.
    argument_lists: Vec<Vec<TemplateArgument>>,
    /// The name of the template whose substitution is being checked; empty for a trait or a constraint.
    substitution: Option<&'a str>,
    /// That template, if it is a function.
    substituted_function: Option<FunctionDeclId>,
}

impl<'a> Templates<'a> {
    /// The name of the template that an error here rules out; empty for a trait or a constraint.
    pub fn substitution(&self) -> Option<&'a str> {
        self.substitution
    }

    pub fn is_substituting(&self) -> bool {
        self.substitution.is_some()
    }

    pub fn substituted_function(&self) -> Option<FunctionDeclId> {
        self.substituted_function
    }

    /// The number by which a pattern knows a list of arguments.
    pub fn intern(&mut self, arguments: Vec<TemplateArgument>) -> u32 {
        let known = self.argument_lists.iter().position(|list| *list == arguments);
        known.unwrap_or_else(|| {
            self.argument_lists.push(arguments);
            self.argument_lists.len() - 1
        }) as u32
    }

    /// Takes note of a specialisation that does not parse.
    pub fn add_unread_specialization(&mut self, template: TemplateId, failure: Failure) {
        self[template].unread = Some(failure);
    }
}

impl<'a> Index<TemplateId> for Templates<'a> {
    type Output = Template<'a>;

    fn index(&self, id: TemplateId) -> &Self::Output {
        &self.all[id]
    }
}

impl IndexMut<TemplateId> for Templates<'_> {
    fn index_mut(&mut self, id: TemplateId) -> &mut Self::Output {
        &mut self.all[id]
    }
}

impl<'a> Checker<'a> {
    /// Whether it is `std::initializer_list`, which the language knows by name ([dcl.init.list]).
    /// The library has no other of that name, and a user's is an ordinary template.
    pub fn is_initializer_list(&self, template: TemplateId) -> bool {
        let Template { name, at, .. } = self.templates[template];
        name == "initializer_list" && self.is_library(at)
    }

    pub fn template_of(&self, ty: Type) -> Option<TemplateId> {
        self.classes[self.types().class(ty)?].instance.as_ref().map(|(template, _)| *template)
    }

    pub fn template_header(&self, template: TemplateId) -> (TemplateHead<'a>, ScopeId) {
        self.templates[template].headers[0]
    }
}
