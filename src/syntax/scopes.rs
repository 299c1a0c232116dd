//! Which names are types, templates and values: as much of C++'s lookup as parsing needs.
//!
//! Scopes are never dropped, and each name remembers the token that declared it, so a body that is
//! parsed late sees what it would have seen in its place.

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    /// Also an enum.
    Class,
    TemplateHeader,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Namespace,
    Type,
    TypeTemplate,
    Variable,
    VariableTemplate,
    Concept,
    /// A template or not: nobody compares a function with `<`.
    Function,
}

impl Kind {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::TypeTemplate)
    }

    pub fn takes_arguments(self) -> bool {
        matches!(self, Self::TypeTemplate | Self::VariableTemplate | Self::Concept | Self::Function)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entity {
    pub kind: Kind,
    /// Where to look after `name::`, if that is known without instantiating anything.
    pub members: Option<ScopeId>,
    pub position: u32,
    pub home: ScopeId,
}

#[derive(Clone, Copy)]
pub struct Query<'q> {
    pub name: &'q str,
    pub position: u32,
    /// Before `::` and after `struct`, variables and functions hide nothing.
    pub skips_values: bool,
}

struct Scope<'a> {
    kind: ScopeKind,
    parent: Option<ScopeId>,
    /// The class's or namespace's own name.
    name: &'a str,
    /// In order of position.
    entities: FxHashMap<&'a str, Vec<Entity>>,
    /// Bases, anonymous unions, and the class of a member that is defined outside it.
    links: Vec<ScopeId>,
    /// Using-directives, with their positions.
    directives: Vec<(u32, ScopeId)>,
    /// Specialisations and dependent bases, which only instantiation could choose among.
    guesses: Vec<ScopeId>,
}

pub struct Scopes<'a> {
    all: Vec<Scope<'a>>,
    member_templates: FxHashSet<&'a str>,
    /// Positions before this are the library's.
    user_start: u32,
}

impl<'a> Scopes<'a> {
    pub fn new(user_start: u32) -> Self {
        let mut scopes =
            Self { all: Vec::new(), member_templates: FxHashSet::default(), user_start };
        scopes.open(ScopeKind::Namespace, ScopeId::GLOBAL, "");
        scopes.all[0].parent = None;
        scopes
    }

    pub fn open(&mut self, kind: ScopeKind, parent: ScopeId, name: &'a str) -> ScopeId {
        self.all.push(Scope {
            kind,
            parent: Some(parent),
            name,
            entities: FxHashMap::default(),
            links: Vec::new(),
            directives: Vec::new(),
            guesses: Vec::new(),
        });
        ScopeId(self.all.len() as u32 - 1)
    }

    pub fn block(&mut self, parent: ScopeId) -> ScopeId {
        self.open(ScopeKind::Block, parent, "")
    }

    /// The scope for the rest of a declaration whose name is qualified by `owner`.
    pub fn enter(&mut self, scope: ScopeId, owner: ScopeId) -> ScopeId {
        let is_header = self.kind(scope) == ScopeKind::TemplateHeader;
        let entered = if is_header { scope } else { self.block(scope) };
        let around = self.chain(owner).filter(|&outer| {
            outer != ScopeId::GLOBAL && self.kind(outer) != ScopeKind::TemplateHeader
        });
        let around: Vec<_> = around.collect();
        self.get_mut(entered).links.extend(around);
        entered
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.get(scope).kind
    }

    pub fn name(&self, scope: ScopeId) -> &'a str {
        self.get(scope).name
    }

    /// `scope` and those around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.get(inner).parent)
    }

    /// Where a declaration that stands in `scope` puts its name: outside its template headers.
    pub fn home(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope)
            .find(|&outer| self.kind(outer) != ScopeKind::TemplateHeader)
            .unwrap_or(ScopeId::GLOBAL)
    }

    pub fn link(&mut self, scope: ScopeId, target: ScopeId) {
        self.get_mut(scope).links.push(target);
    }

    pub fn link_as_guess(&mut self, scope: ScopeId, target: ScopeId) {
        self.get_mut(scope).guesses.push(target);
    }

    pub fn use_namespace(&mut self, scope: ScopeId, target: ScopeId, position: u32) {
        let directives = &mut self.get_mut(scope).directives;
        if directives.iter().all(|&(_, used)| used != target) {
            directives.push((position, target));
        }
    }

    /// Declares a name, as a template if `scope` is a template header.
    pub fn declare(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        kind: Kind,
        members: Option<ScopeId>,
        position: u32,
    ) {
        let home = self.home(scope);
        let is_template = home != scope;
        let kind = match kind {
            Kind::Type if is_template => Kind::TypeTemplate,
            Kind::Variable if is_template => Kind::VariableTemplate,
            kind => kind,
        };
        if is_template && self.kind(home) == ScopeKind::Class {
            self.member_templates.insert(name);
        }
        self.insert(name, Entity { kind, members, position, home });
    }

    pub fn insert(&mut self, name: &'a str, entity: Entity) {
        let entities = self.get_mut(entity.home).entities.entry(name).or_default();
        let index = entities.partition_point(|earlier| earlier.position <= entity.position);
        entities.insert(index, entity);
    }

    /// Whether any class has a member template of this name.
    pub fn is_member_template(&self, name: &str) -> bool {
        self.member_templates.contains(name)
    }

    /// Looks only at what `scope` itself declares. The latest declaration wins, so a user's hides
    /// the library's.
    pub fn own(&self, scope: ScopeId, query: Query) -> Option<Entity> {
        let scope = self.get(scope);
        let entities = scope.entities.get(query.name)?;
        let visible = match scope.kind {
            ScopeKind::Class => entities.len(),
            _ => entities.partition_point(|entity| entity.position <= query.position),
        };
        entities[..visible].iter().rev().copied().find(|entity| {
            !query.skips_values || entity.kind.is_type() || entity.kind == Kind::Namespace
        })
    }

    pub fn qualified(&self, scope: ScopeId, query: Query) -> Option<Entity> {
        self.own(scope, query).or_else(|| self.search(vec![scope], query))
    }

    pub fn unqualified(&self, scope: ScopeId, query: Query) -> Option<Entity> {
        let mut directives = Vec::new();
        let mut guesses = Vec::new();
        let mut from_library = None;
        for id in self.chain(scope) {
            let scope = self.get(id);
            let found = self.own(id, query).or_else(|| self.search(scope.links.clone(), query));
            directives.extend(self.directives(id, query));
            guesses.extend(scope.guesses.first().map(|_| id));
            if scope.kind != ScopeKind::Namespace || directives.is_empty() {
                if found.is_some() {
                    return found;
                }
                continue;
            }
            let used = self.search(std::mem::take(&mut directives), query);
            match (found, used) {
                (Some(own), Some(used)) if used.position > own.position => return Some(used),
                (Some(own), _) => return Some(own),
                (None, Some(used)) if used.position >= self.user_start => return Some(used),
                (None, used) => from_library = from_library.or(used),
            }
        }
        from_library.or_else(|| self.search(guesses, query))
    }

    /// Looks in `scopes` and all that they lead to, nearest first.
    fn search(&self, mut scopes: Vec<ScopeId>, query: Query) -> Option<Entity> {
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&id) = scopes.get(next) {
            if let Some(entity) = self.own(id, query) {
                return Some(entity);
            }
            let scope = self.get(id);
            let onward = scope.links.iter().chain(&scope.guesses).copied();
            scopes.extend(onward.chain(self.directives(id, query)).filter(|&id| seen.insert(id)));
            next += 1;
        }
        None
    }

    fn directives(&self, scope: ScopeId, query: Query) -> impl Iterator<Item = ScopeId> {
        let directives = self.get(scope).directives.iter();
        directives.filter(move |(position, _)| *position <= query.position).map(|&(_, used)| used)
    }

    fn get(&self, scope: ScopeId) -> &Scope<'a> {
        &self.all[scope.0 as usize]
    }

    fn get_mut(&mut self, scope: ScopeId) -> &mut Scope<'a> {
        &mut self.all[scope.0 as usize]
    }
}
