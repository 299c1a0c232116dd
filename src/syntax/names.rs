//! Reads a whole name, with its qualifiers and template arguments, and finds what it stands for.

use super::actions::range;
use super::ast::{Name, NamePart, TemplateArgument, TypeSpecifier};
use super::classifier::Until;
use super::context::{Context, Cursor, ParseResult};
use super::scopes::{Entity, Kind, Query, ScopeId, ScopeKind};
use crate::diagnostics::Code;
use crate::lex::TokenKind;
use crate::outline::Word;

/// What the place of a name says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// In an expression, or where one may start.
    Any,
    /// Outside expressions, where a `<` can only open template arguments.
    Declaration,
    /// After `struct`, `using namespace` and the like, where values hide nothing.
    Tag,
    /// After `.` or `->`.
    Member,
}

#[derive(Clone, Copy)]
pub struct NameLookup<'a> {
    pub name: &'a Name<'a>,
    pub end: Cursor,
    pub entity: Option<Entity>,
    /// The scope that the qualifiers name.
    pub owner: Option<ScopeId>,
    /// Unknown, and no instantiation could change that.
    pub is_undeclared: bool,
}

impl NameLookup<'_> {
    pub fn is_type(&self) -> bool {
        self.entity.is_some_and(|entity| entity.kind.is_type())
    }

    pub fn members(&self) -> Option<ScopeId> {
        self.entity?.members
    }
}

/// Where the next part of a name is looked up.
#[derive(Clone, Copy)]
enum Within {
    Lexical,
    Scope(ScopeId),
    /// A class that only instantiation or typing reveals.
    SomeClass,
    Undeclared,
}

impl<'a> Context<'a> {
    pub fn starts_name(&self, index: u32) -> bool {
        match self.word(index) {
            Word::Name => true,
            Word::Decltype => self.text(self.after(index + 1)) == "::",
            _ => matches!(self.text(index), "::" | "operator"),
        }
    }

    pub fn name(&mut self, start: u32, role: Role, scope: ScopeId) -> ParseResult<NameLookup<'a>> {
        if !matches!(self.text(start + 1), "<" | "::" | "(") && self.is_name(start) {
            return self.read_name(start, role, scope);
        }
        if let Some(reading) = self.readings.get(&(start, role)) {
            return reading.clone();
        }
        let reading = self.read_name(start, role, scope);
        self.readings.insert((start, role), reading.clone());
        reading
    }

    /// The one identifier at `index`, whatever follows it.
    pub fn identifier(&self, index: u32) -> ParseResult<&'a Name<'a>> {
        if !self.is_name(index) {
            return Err(self.expected(index, "a name"));
        }
        let at = range(index, index + 1);
        let last = NamePart { text: self.text(index), ty: None, arguments: None, at };
        Ok(self.arena.alloc(Name { is_global: false, qualifiers: &[], last, at }))
    }

    fn read_name(&mut self, start: u32, role: Role, scope: ScopeId) -> ParseResult<NameLookup<'a>> {
        let is_global = self.text(start) == "::";
        let mut within = if is_global { Within::Scope(ScopeId::GLOBAL) } else { Within::Lexical };
        let mut index = start + u32::from(is_global);
        let mut qualifiers = Vec::new();
        loop {
            let (part, entity, end) = self.name_part(index, role, within, scope)?;
            let is_missing = entity.is_none()
                && self.is_name(part.at.start)
                && match within {
                    Within::Lexical => role != Role::Member,
                    Within::Scope(owner) => self.scopes.kind(owner) == ScopeKind::Namespace,
                    Within::SomeClass => false,
                    Within::Undeclared => true,
                };
            if self.text_at(end) != "::" || self.text(end.index + 1) == "*" {
                let qualifiers = self.builder.slice(qualifiers);
                let name = Name { is_global, qualifiers, last: part, at: range(start, end.end()) };
                let owner = if let Within::Scope(owner) = within { Some(owner) } else { None };
                let name = self.arena.alloc(name);
                return Ok(NameLookup { name, end, entity, owner, is_undeclared: is_missing });
            }
            qualifiers.push(part);
            index = end.index + 1;
            within = match entity.and_then(|entity| entity.members) {
                Some(members) => Within::Scope(members),
                None if is_missing => Within::Undeclared,
                None => Within::SomeClass,
            };
        }
    }

    fn name_part(
        &mut self,
        start: u32,
        role: Role,
        within: Within,
        scope: ScopeId,
    ) -> ParseResult<(NamePart<'a>, Option<Entity>, Cursor)> {
        let says_template = self.text(start) == "template";
        let start = start + u32::from(says_template);
        let (mut text, mut ty, mut entity) = (self.text(start), None, None);
        let mut end = Cursor::at(start + 1);
        match self.word(start) {
            Word::Name => {
                let skips_values = role == Role::Tag || self.text(start + 1) == "::";
                let query = Query { name: text, position: start, skips_values };
                entity = match within {
                    Within::Lexical => self.scopes.unqualified(scope, query),
                    Within::Scope(owner) => self.scopes.qualified(owner, query),
                    Within::SomeClass | Within::Undeclared => None,
                };
            }
            Word::Decltype => {
                let specifier = self.decltype(start, scope)?;
                end.index = self.after(start + 1);
                text = "decltype";
                ty = Some(self.builder.plain_type(specifier, range(start, end.index)));
            }
            _ if text == "~" && self.is_name(start + 1) => end.index += 1,
            _ if text == "operator" => match self.operator_name(start) {
                Some((name, after)) => (text, end.index) = (name, after),
                None => {
                    let (target, after) = self.type_id(start + 1, Until::Parenthesis, scope)?;
                    (ty, end) = (Some(target), after);
                }
            },
            _ => return Err(self.expected(start, "a name")),
        }

        let mut arguments = None;
        if self.text_at(end) == "<" {
            let is_member = role == Role::Member && matches!(within, Within::Lexical);
            let is_template = entity.is_some_and(|entity| entity.kind.takes_arguments());
            let is_certain = says_template
                || matches!(role, Role::Declaration | Role::Tag)
                || !self.is_name(start)
                || (is_template && !is_member);
            let in_class = is_member
                || match within {
                    Within::Scope(owner) => self.scopes.kind(owner) == ScopeKind::Class,
                    within => matches!(within, Within::SomeClass),
                };
            let is_unknown = is_member || entity.is_none();
            let is_likely = is_unknown && (!in_class || self.scopes.is_member_template(text));
            let before_call = [2, 3, 4].map(|it| self.text(end.index + it)) == [">", "(", ")"];
            let before_type = is_unknown && (before_call || self.starts_type(end.index + 1, scope));
            if is_certain || is_likely || before_type || is_template {
                match self.template_arguments(end.index + 1, Until::Angle, scope) {
                    Ok((list, after)) => {
                        let next = self.text_at(after);
                        let fits = before_type
                            || next == "::"
                            || (is_likely && (next == "(" || !is_member));
                        if is_certain || fits {
                            (arguments, end) = (Some(list), after);
                        }
                    }
                    Err(problem) if is_certain || problem.code == Code::LimitExceeded => {
                        return Err(problem);
                    }
                    Err(_) => {}
                }
            }
        }
        let arguments = arguments.filter(|_| text != "~");
        Ok((NamePart { text, ty, arguments, at: range(start, end.end()) }, entity, end))
    }

    /// Whether a type that cannot be the start of an expression starts at `index`.
    fn starts_type(&self, index: u32, scope: ScopeId) -> bool {
        let query = Query { name: self.text(index), position: index, skips_values: false };
        !matches!(self.text(index + 1), "(" | "{" | "::" | "<")
            && match self.word(index) {
                Word::Name => {
                    self.scopes.unqualified(scope, query).is_some_and(|it| it.kind.is_type())
                }
                word => matches!(word, Word::Fundamental | Word::Specifier(_)),
            }
    }

    /// The name of the operator at `start` and the index after it, unless it is a conversion.
    pub fn operator_name(&self, start: u32) -> Option<(&'a str, u32)> {
        let (first, second) = (self.text(start + 1), self.text(start + 2));
        let (space, length) = match (self.kind(start + 1), first) {
            (_, "new" | "delete") => (" ", if second == "[" { 3 } else { 1 }),
            (_, "(" | "[") => ("", 2),
            (TokenKind::Punctuator, _) if first != "::" => ("", 1),
            (TokenKind::String, _) => ("", 1 + u32::from(first == "\"\"")),
            _ => return None,
        };
        let end = start + 1 + length;
        let symbol: String = (start + 1..end).map(|index| self.text(index)).collect();
        Some((self.arena.alloc_str(&format!("operator{space}{symbol}")), end))
    }

    /// `decltype(…)` or `typeof(…)` at `start`.
    pub fn decltype(&mut self, start: u32, scope: ScopeId) -> ParseResult<TypeSpecifier<'a>> {
        self.expect(start + 1, "(")?;
        if self.text(start + 2) == "auto" && self.text(start + 3) == ")" {
            return Ok(TypeSpecifier::DecltypeAuto);
        }
        let inside = self.inside(start + 1);
        if !self.text(start).contains("typeof") {
            return Ok(TypeSpecifier::Decltype(self.expression(inside, scope)?));
        }
        Ok(TypeSpecifier::Typeof(match self.starts_type(inside.start, scope) {
            true => TemplateArgument::Type(
                self.type_id(inside.start, Until::Index(inside.end), scope)?.0,
            ),
            false => TemplateArgument::Value(self.expression(inside, scope)?),
        }))
    }

    /// Declares the last part of a name as what the whole stands for, as `using a::b;` does.
    pub fn import(&mut self, reading: NameLookup<'a>, scope: ScopeId, says_typename: bool) {
        let Name { last, qualifiers, .. } = reading.name;
        let is_constructor = qualifiers.last().is_some_and(|class| class.text == last.text);
        let (kind, members) = match reading.entity {
            _ if is_constructor => return,
            Some(entity) => (entity.kind, entity.members),
            None if says_typename => (Kind::Type, None),
            None => return,
        };
        self.scopes.declare(scope, last.text, kind, members, last.at.start);
    }
}
