//! Scopes, and what names in them stand for ([basic.scope]).

use std::ops::{Index, IndexMut};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::sema::prelude::*;

index_vec::define_index_type! { pub struct ScopeId = u32; }

pub struct Scope<'a> {
    pub(super) parent: Option<ScopeId>,
    pub(super) kind: ScopeKind<'a>,
    names: FxHashMap<&'a str, Vec<Binding>>,
    /// The namespaces of its using-directives and its inline and unnamed ones, with positions.
    pub(super) nominated: Vec<(ScopeId, u32)>,
    /// In a class, that of the members being declared.
    access: ast::Access,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind<'a> {
    Namespace {
        name: &'a str,
        is_inline: bool,
    },
    Class(ClassId),
    Enum,
    /// It binds a template's parameters.
    Template,
    Function(FunctionId),
    Block,
}

#[derive(Clone)]
pub struct Binding {
    pub entity: Entity,
    /// The first token that can see it.
    pub(super) position: u32,
    pub(super) access: ast::Access,
}

#[derive(Clone, Debug)]
pub enum Entity {
    Namespace(ScopeId),
    /// A class or enumeration, by its own name.
    Tag(Type),
    Typedef(TypedefId),
    /// A class, alias or variable template.
    Template(TemplateId),
    /// One declaration of a function or function template.
    Function(FunctionDeclId),
    Variable(VariableId),
    Local(LocalId),
    Field(ClassId, usize),
    Enumerator(EnumId, usize),
    /// A template parameter.
    Argument(TemplateArgument),
    /// An open pack has one element, which stands for any number in a pattern.
    Pack {
        elements: Rc<[Entity]>,
        is_open: bool,
    },
    /// A declaration that could not be read. If it may be a function, how many arguments it takes.
    Failed {
        failure: Failure,
        arity: Option<ast::Arity>,
    },
}

impl<'a> Scope<'a> {
    fn new(parent: Option<ScopeId>, kind: ScopeKind<'a>) -> Self {
        Self {
            parent,
            kind,
            names: FxHashMap::default(),
            nominated: Vec::new(),
            access: ast::Access::Public,
        }
    }
}

/// All scopes that were ever opened. Only `names` adds to one or searches it.
pub struct Scopes<'a>(IndexVec<ScopeId, Scope<'a>>);

impl<'a> Scopes<'a> {
    pub const GLOBAL: ScopeId = ScopeId::from_raw_unchecked(0);

    pub fn with_global() -> Self {
        let global = Scope::new(None, ScopeKind::Namespace { name: "", is_inline: false });
        Self(index_vec::index_vec![global])
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind<'a> {
        self[scope].kind
    }

    pub fn parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self[scope].parent
    }

    /// Moves a class to where its definition stands, once that is known.
    pub fn reparent(&mut self, scope: ScopeId, parent: ScopeId) {
        self[scope].parent = Some(parent);
    }

    /// Gives an access to the members that a class declares from now on.
    pub fn set_access(&mut self, scope: ScopeId, access: ast::Access) {
        self[scope].access = access;
    }

    pub fn access(&self, scope: ScopeId) -> ast::Access {
        self[scope].access
    }

    /// Adds a using-directive, which the tokens from `position` on see.
    pub fn nominate(&mut self, scope: ScopeId, namespace: ScopeId, position: u32) {
        self[scope].nominated.push((namespace, position));
    }

    pub fn has_inline_namespace(&self, scope: ScopeId, namespace: ScopeId) -> bool {
        self[scope].nominated.contains(&(namespace, 0))
    }

    /// All that a scope itself declares.
    pub fn entities(&self, scope: ScopeId) -> impl Iterator<Item = (&'a str, &Entity)> {
        let names = self[scope].names.iter();
        names.flat_map(|(&name, bindings)| bindings.iter().map(move |it| (name, &it.entity)))
    }
}

impl<'a> Index<ScopeId> for Scopes<'a> {
    type Output = Scope<'a>;

    fn index(&self, id: ScopeId) -> &Self::Output {
        &self.0[id]
    }
}

impl IndexMut<ScopeId> for Scopes<'_> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Self::Output {
        &mut self.0[id]
    }
}

impl<'a> Checker<'a> {
    pub fn new_scope(&mut self, parent: ScopeId, kind: ScopeKind<'a>) -> ScopeId {
        self.scopes.0.push(Scope::new(Some(parent), kind))
    }

    pub fn bind_in(&mut self, scope: ScopeId, name: &'a str, entity: Entity, position: u32) {
        if let Some(recording) = &mut self.units.recording {
            recording.push((scope, name, entity.clone()));
        }
        let Scope { names, access, .. } = &mut self.scopes[scope];
        names.entry(name).or_default().push(Binding { entity, position, access: *access });
    }

    pub fn bind(&mut self, name: &'a str, entity: Entity, position: u32) {
        self.bind_in(self.frame.scope, name, entity, position);
    }

    pub fn bind_failure(&mut self, name: &'a str, failure: Failure, position: u32) {
        self.bind(name, Entity::Failed { failure, arity: None }, position);
    }

    pub fn bindings(&self, scope: ScopeId, name: &str) -> &[Binding] {
        self.scopes[scope].names.get(name).map_or(&[], Vec::as_slice)
    }

    /// A scope and those around it, innermost first.
    pub fn enclosing_scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn is_namespace(&self, scope: ScopeId) -> bool {
        matches!(self.scopes[scope].kind, ScopeKind::Namespace { .. })
    }

    pub fn enclosing_namespace(&self, scope: ScopeId) -> ScopeId {
        self.enclosing_scopes(scope)
            .find(|&scope| self.is_namespace(scope))
            .unwrap_or(Scopes::GLOBAL)
    }

    pub fn class_of_scope(&self, scope: ScopeId) -> Option<ClassId> {
        if let ScopeKind::Class(class) = self.scopes[scope].kind { Some(class) } else { None }
    }

    pub fn is_in_template(&self) -> bool {
        self.enclosing_scopes(self.frame.scope)
            .any(|scope| self.scopes[scope].kind == ScopeKind::Template)
    }

    /// Whether other files could name what is declared here.
    pub fn is_external_scope(&self, scope: ScopeId) -> bool {
        self.enclosing_scopes(scope).all(|scope| match self.scopes[scope].kind {
            ScopeKind::Namespace { name, .. } => !name.is_empty() || scope == Scopes::GLOBAL,
            ScopeKind::Function(_) | ScopeKind::Block => false,
            _ => true,
        })
    }

    /// The namespace of this name in `parent`, which is made if it is new.
    pub fn open_namespace(&mut self, parent: ScopeId, name: &'a str, is_inline: bool) -> ScopeId {
        for binding in self.bindings(parent, name) {
            if let Entity::Namespace(scope) = binding.entity
                && self.scopes[scope].parent == Some(parent)
            {
                return scope;
            }
        }
        let scope = self.new_scope(parent, ScopeKind::Namespace { name, is_inline });
        self.bind_in(parent, name, Entity::Namespace(scope), 0);
        if name.is_empty() {
            self.bind_in(parent, crate::settings::UNNAMED_NAMESPACE, Entity::Namespace(scope), 0);
        }
        if is_inline || name.is_empty() {
            // Only an inline namespace is nominated from the start, and so counts as its parent.
            self.scopes[parent].nominated.push((scope, u32::from(!is_inline)));
        }
        scope
    }

    /// Makes some of another scope's names those of the current one too.
    pub fn import_names(&mut self, from: ScopeId, position: u32, is_wanted: fn(&Entity) -> bool) {
        let wanted = self.scopes.entities(from).filter(|(_, entity)| is_wanted(entity));
        for (name, entity) in Vec::from_iter(wanted.map(|(name, it)| (name, it.clone()))) {
            self.bind(name, entity, position);
        }
    }
}
