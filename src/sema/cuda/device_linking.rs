//! Several preprocessed files checked as one program, for relocatable device code.
//!
//! The files share their namespaces, so that a declaration in one meets its definition in another,
//! but each sees only the names that it declares itself. A definition that several repeat word for
//! word, as they do a header's, is one entity.

use rustc_hash::FxHashMap;

use crate::preprocess::Tokens;
use crate::sema::prelude::*;
use crate::settings::{Settings, UNIT_SEPARATOR};

type Bound<'a> = Vec<(ScopeId, &'a str, Entity)>;

#[derive(Default)]
pub struct TranslationUnits<'a> {
    /// The first token of each file, and then the end of the last. Empty for a single file.
    starts: Vec<u32>,
    /// Where each request starts, and its file.
    requests: Vec<(u32, usize)>,
    /// The names that each definition so far has bound.
    definitions: FxHashMap<(ScopeId, Vec<&'a str>), Bound<'a>>,
    /// Those of the definition being declared.
    pub recording: Option<Bound<'a>>,
}

impl TranslationUnits<'_> {
    pub fn new(tokens: &Tokens, settings: &Settings) -> Self {
        let Some(units) = &settings.instance_units else { return Self::default() };
        let user = tokens.user.start..tokens.user.end;
        let starts = user
            .filter(|&index| tokens.all[index as usize].text == UNIT_SEPARATOR)
            .chain([tokens.user.end])
            .collect();
        let requests = tokens
            .requests
            .iter()
            .map(|request| request.start)
            .zip(units.iter().copied())
            .collect();
        Self { starts, requests, ..Self::default() }
    }

    /// The file that a token is in, or that a request is about.
    pub fn of(&self, position: u32) -> Option<usize> {
        if position > *self.starts.last()?
            || self.requests.first().is_some_and(|first| first.0 == position)
        {
            let request =
                self.requests.partition_point(|(start, _)| *start <= position).checked_sub(1)?;
            return (position != u32::MAX).then_some(self.requests[request].1);
        }
        self.starts[..self.starts.len() - 1]
            .partition_point(|&start| start <= position)
            .checked_sub(1)
    }

    /// Whether the token at `position` sees a name that is visible from `declared` on.
    pub fn sees(&self, position: u32, declared: u32) -> bool {
        declared <= position
            && (self.starts.is_empty()
                || self
                    .of(position)
                    .zip(self.of(declared.saturating_sub(1)))
                    .is_none_or(|(a, b)| a == b))
    }
}

/// Whether the one-definition rule makes every copy of a declaration the same entity.
fn is_shared(declaration: &ast::Declaration) -> bool {
    let (simple, is_template) = match declaration.kind {
        ast::DeclarationKind::Template(_, inner)
            if matches!(inner.kind, ast::DeclarationKind::Template(..)) =>
        {
            return is_shared(inner);
        }
        ast::DeclarationKind::Template(
            _,
            &ast::Declaration { kind: ast::DeclarationKind::Simple(simple), .. },
        ) => (simple, true),
        ast::DeclarationKind::Simple(simple) => (simple, false),
        _ => return false,
    };
    let keywords = simple.specifiers.keywords;
    let is_typedef = keywords.has(Keywords::TYPEDEF);
    !keywords.has(Keywords::STATIC)
        && match (simple.specifiers.ty, simple.declarators) {
            (_, [ast::InitDeclarator { initializer: Some(ast::Initializer::Body(_)), .. }]) => true,
            (ast::TypeSpecifier::Class(class), items) => {
                class.members.is_some() && (is_typedef || items.is_empty())
            }
            (ast::TypeSpecifier::Enum(syntax), items) => {
                is_typedef || (items.is_empty() && syntax.name.is_some())
            }
            (_, items) => {
                is_template
                    && !items.is_empty()
                    && !keywords.has(Keywords::CONST | Keywords::CONSTEXPR)
            }
        }
}

impl<'a> Checker<'a> {
    pub fn is_same_unit(&self, a: TokenRange, b: TokenRange) -> bool {
        self.units.of(a.start) == self.units.of(b.start)
    }

    /// Whether only its own file can name what a declaration in `scope` declares.
    pub fn is_internal(&self, keywords: Keywords, scope: ScopeId) -> bool {
        !self.is_external_scope(scope)
            || (self.is_namespace(scope) && keywords.has(Keywords::STATIC))
    }

    /// Declares at namespace scope, or binds again what an earlier file's copy has declared.
    pub fn declare_once(&mut self, declaration: &'a ast::Declaration<'a>) -> Checked<()> {
        let (at, scope) = (declaration.at, self.frame.scope);
        if self.units.of(at.start).is_none()
            || !is_shared(declaration)
            || !self.is_external_scope(scope)
        {
            return self.declare(declaration, &[], at);
        }
        let key = (
            scope,
            self.tokens.all[at.start as usize..at.end as usize]
                .iter()
                .map(|token| token.text)
                .collect(),
        );
        if let Some(bound) = self.units.definitions.get(&key) {
            for (scope, name, entity) in bound.clone() {
                self.bind_in(scope, name, entity, at.start + 1);
            }
            return Ok(());
        }
        self.units.recording = Some(Vec::new());
        let result = self.declare(declaration, &[], at);
        let mut bound = self.units.recording.take().unwrap_or_default();
        bound.retain(|(scope, ..)| self.is_namespace(*scope));
        self.units.definitions.insert(key, bound);
        result
    }
}
