//! Reads what follows `struct`, `class`, `union` and `enum`, and gives each its scope.

use super::actions::range;
use super::ast::{Access, Attribute, Base, Class, Enum, TypeSpecifier};
use super::classifier::Until;
use super::context::{Context, Cursor, ParseResult};
use super::names::{NameLookup, Role};
use super::scopes::{Entity, Kind, Query, ScopeId, ScopeKind};
use crate::diagnostics::{Code, Problem};
use crate::outline::Word;

pub struct Tagged<'a> {
    pub ty: TypeSpecifier<'a>,
    pub members: Option<ScopeId>,
    pub end: Cursor,
}

/// Why a class or enum is mentioned.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mention {
    Definition,
    /// `struct S;`
    Declaration,
    /// `struct S* p;` and `friend struct S;`
    Use,
}

impl<'a> Context<'a> {
    /// The class or enum whose keyword is at `start`.
    pub fn tagged(
        &mut self,
        start: u32,
        scope: ScopeId,
        is_friend: bool,
    ) -> ParseResult<Tagged<'a>> {
        let is_enum = self.text(start) == "enum";
        let is_scoped = is_enum && matches!(self.text(start + 1), "class" | "struct");
        let mut attributes = Vec::new();
        let index = self.attributes(start + 1 + u32::from(is_scoped), scope, &mut attributes)?;
        let reading =
            self.starts_name(index).then(|| self.name(index, Role::Tag, scope)).transpose()?;
        let mut end = reading.map_or(Cursor::at(index), |reading| reading.end);
        if self.text_at(end) == "final" && matches!(self.text(end.index + 1), "{" | ":") {
            end.index += 1;
        }
        let mention = match self.text_at(end) {
            "{" | ":" => Mention::Definition,
            ";" if !is_friend && reading.is_some() => Mention::Declaration,
            _ if reading.is_some() => Mention::Use,
            _ => return Err(self.expected(end.index, "a name or `{`")),
        };
        let members = self.scope_of_tag(reading, mention, scope);
        let name = reading.map(|reading| reading.name);
        let defined = members.filter(|_| mention == Mention::Definition);

        let ty = if is_enum {
            let at = range(start, start);
            let mut head =
                Enum { is_scoped, name, underlying: None, attributes: &[], enumerators: None, at };
            if let Some(members) = defined {
                end = Cursor::at(self.enum_definition(&mut head, end.index, members, scope)?);
                end.index = self.closing_attributes(end.index, scope, &mut attributes)?;
            }
            let attributes = self.builder.slice(attributes);
            TypeSpecifier::Enum(self.arena.alloc(Enum {
                attributes,
                at: range(start, end.end()),
                ..head
            }))
        } else {
            let (mut bases, mut declarations) = (Vec::new(), None);
            if let Some(members) = defined {
                let brace = self.bases(end.index, members, scope, &mut bases)?;
                self.expect(brace, "{")?;
                self.expect_one_packing(start, self.after(brace) - 1)?;
                declarations = Some(self.declarations(self.inside(brace), members));
                end = Cursor::at(self.closing_attributes(
                    self.after(brace),
                    scope,
                    &mut attributes,
                )?);
                if name.is_none() && self.text(end.index) == ";" {
                    self.scopes.link(scope, members);
                }
            }
            TypeSpecifier::Class(self.arena.alloc(Class {
                key: self.text(start),
                name,
                attributes: self.builder.slice(attributes),
                bases: self.builder.slice(bases),
                members: declarations,
                pack: self.pack_at(start),
                at: range(start, end.end()),
            }))
        };
        Ok(Tagged { ty, members, end })
    }

    /// Compilers differ on which `#pragma pack` counts where one changes inside a class.
    fn expect_one_packing(&self, start: u32, end: u32) -> ParseResult<()> {
        if self.pack_at(start).unwrap_or(0) == self.pack_at(end).unwrap_or(0) {
            return Ok(());
        }
        let message = "a `#pragma pack` inside a class cannot be translated";
        let problem =
            Problem::new(Code::Unsupported, self.tokens.span(range(start, start + 1)), message);
        Err(problem.help("put it before the class").into())
    }

    /// GNU's attributes after the closing brace belong to the type, not to what is declared.
    fn closing_attributes(
        &mut self,
        index: u32,
        scope: ScopeId,
        list: &mut Vec<Attribute<'a>>,
    ) -> ParseResult<u32> {
        if self.word(index) == Word::Attribute && self.text(index) != "alignas" {
            return self.attributes(index, scope, list);
        }
        Ok(index)
    }

    /// Finds or makes the scope of the members, and declares the name where it is new.
    fn scope_of_tag(
        &mut self,
        reading: Option<NameLookup<'a>>,
        mention: Mention,
        scope: ScopeId,
    ) -> Option<ScopeId> {
        let Some(reading) = reading else {
            return Some(self.scopes.open(ScopeKind::Class, scope, ""));
        };
        let (name, position) = (reading.name.last.text, reading.name.last.at.start);
        let is_simple = reading.name.qualifiers.is_empty()
            && !reading.name.is_global
            && reading.name.last.arguments.is_none();
        let earlier = match mention {
            Mention::Definition | Mention::Declaration if is_simple => {
                let query = Query { name, position, skips_values: true };
                let is_ours = |entity: &Entity| {
                    (entity.position < self.tokens.user.start)
                        == (position < self.tokens.user.start)
                };
                self.scopes.own(self.scopes.home(scope), query).filter(is_ours)
            }
            _ => reading.entity,
        };
        let known = earlier.and_then(|entity| entity.members);
        if mention != Mention::Definition && (earlier.is_some() || !is_simple) {
            return known;
        }

        let parent = reading.owner.map_or(scope, |owner| self.scopes.enter(scope, owner));
        let members = self.scopes.open(ScopeKind::Class, parent, name);
        let is_template = self.scopes.kind(scope) == ScopeKind::TemplateHeader;
        let kind = if is_template { Kind::TypeTemplate } else { Kind::Type };
        self.scopes.insert(name, Entity { kind, members: Some(members), position, home: members });
        if let Some(known) = known {
            // A specialisation, or the definition of what aliases may already stand for.
            self.scopes.link_as_guess(known, members);
        }
        if is_simple && earlier.is_none() {
            let is_namespace = |&outer: &ScopeId| self.scopes.kind(outer) == ScopeKind::Namespace;
            let home = match mention {
                Mention::Use => self.scopes.chain(scope).find(is_namespace)?,
                _ => self.scopes.home(scope),
            };
            let declarer = if home == self.scopes.home(scope) { scope } else { home };
            self.scopes.declare(declarer, name, kind, Some(members), position);
        }
        Some(members)
    }

    /// Reads the base clause at `index`, if there is one, and returns the index after it.
    fn bases(
        &mut self,
        mut index: u32,
        members: ScopeId,
        scope: ScopeId,
        bases: &mut Vec<Base<'a>>,
    ) -> ParseResult<u32> {
        let in_template = self
            .scopes
            .chain(scope)
            .any(|outer| self.scopes.kind(outer) == ScopeKind::TemplateHeader);
        while self.text(index) == if bases.is_empty() { ":" } else { "," } {
            index = self.after_attributes(index + 1);
            let (mut is_virtual, mut access) = (false, None);
            while matches!(self.text(index), "public" | "protected" | "private" | "virtual") {
                is_virtual |= self.text(index) == "virtual";
                access = access.or(Access::of(self.text(index)));
                index += 1;
            }
            let start = index;
            let specifier = if self.word(start) == Word::Decltype && !self.starts_name(start) {
                index = self.after(start + 1);
                self.decltype(start, scope)?
            } else {
                let reading = self.name(start, Role::Tag, scope)?;
                index = reading.end.index;
                let may_depend = in_template && index > start + 1;
                match reading.members() {
                    Some(base) if may_depend => self.scopes.link_as_guess(members, base),
                    Some(base) => self.scopes.link(members, base),
                    None => {}
                }
                TypeSpecifier::Named(reading.name)
            };
            let mut ty = *self.builder.plain_type(specifier, range(start, index));
            ty.declarator.is_pack = self.text(index) == "...";
            index += u32::from(ty.declarator.is_pack);
            bases.push(Base { ty: self.arena.alloc(ty), is_virtual, access });
        }
        Ok(index)
    }

    /// Reads the underlying type and the enumerators, and returns the index after them.
    fn enum_definition(
        &mut self,
        head: &mut Enum<'a>,
        mut index: u32,
        members: ScopeId,
        scope: ScopeId,
    ) -> ParseResult<u32> {
        if self.text(index) == ":" {
            let start = index + 1;
            while !matches!(self.text(index), "{" | ";" | "}" | "") {
                index = self.after(index);
            }
            head.underlying = Some(self.type_id(start, Until::Index(index), scope)?.0);
        }
        if self.text(index) != "{" {
            return Ok(index);
        }
        let enumerators = self.enumerators(self.inside(index), members)?;
        if !head.is_scoped {
            for enumerator in enumerators {
                self.scopes.declare(
                    scope,
                    enumerator.name,
                    Kind::Variable,
                    None,
                    enumerator.at.start,
                );
            }
        }
        head.enumerators = Some(enumerators);
        Ok(self.after(index))
    }
}
