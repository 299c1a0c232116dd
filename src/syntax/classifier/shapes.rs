//! The decisions that need a look ahead: C++'s ambiguities, and names that lookup does not find.

use super::Classifier;
use super::frame::{Place, Shape, State};
use crate::lex::TokenKind;
use crate::outline::Word;
use crate::syntax::ast::Keywords;
use crate::syntax::context::{Context, Cursor};
use crate::syntax::names::{NameLookup, Role};

impl<'a> Classifier<'_, 'a> {
    /// Whether the type that ends at `end` starts an expression, as in `T(x) + 1`.
    pub(super) fn is_functional_cast(&mut self, end: Cursor) -> bool {
        let place = self.frame.place;
        let next = self.context.text_at(end);
        match self.frame.state {
            State::Operand | State::Operator => true,
            State::Start if place.is_outer() || place.holds_parameters() => false,
            State::Start if next != "(" => next == "{",
            State::Start if place.is_local() => !self.context.holds_declarator(end.index),
            State::Start if self.context.holds_abstract_pointer(end.index) => false,
            State::Start => place != Place::TemplateArguments || !self.holds_parameters(end.index),
            _ => false,
        }
    }

    /// Whether a name where the type should be is the declarator's: a constructor's, a conversion's
    /// or that of an implicit `int`.
    pub(super) fn has_no_type(&self, reading: NameLookup) -> bool {
        let (place, progress) = (self.frame.place, &self.frame.progress);
        if !(progress.is_declaration || place.is_outer()) || progress.has_declarator {
            return false;
        }
        if progress.alias.is_some() || progress.is_allocating {
            return false;
        }
        let last = reading.name.last;
        let next = self.context.text_at(reading.end);
        let is_call = next == "(" && !self.context.starts_pointer(reading.end.index + 1);
        let class = match reading.name.qualifiers.last() {
            Some(qualifier) => qualifier.text,
            None if place == Place::Member => {
                self.context.scopes.name(self.context.scopes.home(self.frame.scope))
            }
            None => "",
        };
        let is_implicit_int = !reading.is_type()
            && !progress.keywords.has(Keywords::FRIEND)
            && match next {
                "[" | "=" | ";" | "," => self.frame.state == State::Specifiers,
                _ => is_call && place == Place::Namespace,
            };
        let is_guide = is_call
            && place.is_outer()
            && self.context.text(self.context.after(reading.end.index)) == "->";
        !self.context.is_name(last.at.start)
            || (is_call && last.text == class)
            || is_implicit_int
            || is_guide
    }

    /// Whether a name that lookup did not find stands where only a type makes sense.
    pub(super) fn seems_type(&self, reading: NameLookup) -> bool {
        let context = &*self.context;
        let (place, next) = (self.frame.place, reading.end.index);
        if reading.entity.is_some()
            || reading.end.is_split
            || !context.is_name(reading.name.last.at.start)
        {
            return false;
        }
        if context.text(next) == "{" {
            return true;
        }
        if self.frame.state != State::Start {
            return false;
        }
        if place.is_local() {
            return context.declarator_follows(next, place != Place::Head);
        }
        let end = context.after_pointers(next);
        match context.text(end) {
            ")" | ">" | ">>" | "," if end > next => true,
            ")" => match context.kind(end + 1) {
                TokenKind::Punctuator => match context.text(end + 1) {
                    "(" => context.text(end + 2) != ")",
                    text => matches!(text, "~" | "!" | "{"),
                },
                _ => true,
            },
            "(" => context.holds_abstract_pointer(end),
            _ => false,
        }
    }

    /// Whether the `(` after a type groups a declarator, rather than holding parameters.
    pub(super) fn opens_group(&mut self) -> bool {
        let first = self.cursor.index + 1;
        if self.context.starts_pointer(first) || self.peek(1) == "(" {
            return true;
        }
        let owner = self.owner();
        if owner.progress.alias.is_some() || owner.progress.has_declarator {
            return false;
        }
        if owner.progress.is_declaration {
            return true;
        }
        owner.place.holds_parameters()
            && self.context.is_name(first)
            && matches!(self.peek(2), ")" | "[")
            && !self.holds_parameters(first - 1)
    }

    /// Whether the `(` after a declarator's name holds parameters, rather than an initializer.
    pub(super) fn opens_parameters(&mut self) -> bool {
        let (place, progress) = (self.frame.place, &self.frame.progress);
        let may_initialize = (place.is_local() || place == Place::Namespace)
            && progress.alias.is_none()
            && !progress.keywords.has(Keywords::TYPEDEF | Keywords::GLOBAL);
        let index = self.cursor.index;
        let has_body = place == Place::Namespace
            && progress.shape == Shape::Unknown
            && matches!(self.context.text(self.context.after(index)), "{" | ":");
        !may_initialize || has_body || self.holds_parameters(index)
    }

    /// Whether the parentheses at `opener` are empty or start with a type that is not cast to.
    fn holds_parameters(&mut self, opener: u32) -> bool {
        let first = opener + 1;
        let says_typename = self.context.text(first) == "typename";
        let start = first + u32::from(says_typename);
        let end = if self.context.starts_name(start) {
            let role = if says_typename { Role::Declaration } else { Role::Any };
            let Ok(reading) = self.context.name(start, role, self.frame.scope) else {
                return false;
            };
            let end = reading.end.index;
            let is_type = match reading.entity {
                _ if says_typename => true,
                Some(entity) => entity.kind.is_type() || self.context.text(end) == "auto",
                None if reading.is_undeclared && self.frame.place == Place::Namespace => true,
                None => self.context.is_name(end) || self.context.ends_abstract_pointer(end),
            };
            if !is_type {
                return false;
            }
            end
        } else {
            match self.context.word(first) {
                Word::Fundamental => first + 1,
                Word::Decltype => self.context.after(first + 1),
                Word::None | Word::Other => {
                    return matches!(self.context.text(first), ")" | "..." | "auto")
                        || self.context.starts_attribute(first);
                }
                _ => return true,
            }
        };
        match self.context.text(end) {
            "{" => false,
            "(" if self.context.starts_pointer(end + 1) => {
                matches!(self.context.text(self.context.after(end)), "(" | "[")
            }
            "(" => self.context.text(end + 1) != ")" && self.holds_parameters(end),
            _ => true,
        }
    }
}

impl Context<'_> {
    /// Whether a declarator's `*`, `&`, `&&` or `Class::*` starts at `index`.
    fn starts_pointer(&self, index: u32) -> bool {
        self.after_pointer(index).is_some()
    }

    fn after_pointer(&self, mut index: u32) -> Option<u32> {
        while self.word(index) == Word::Noise {
            index += 1;
        }
        while self.is_name(index) {
            index += 1;
            if self.text(index) == "<" {
                let is_plain = |&i: &u32| self.word(i) != Word::None || self.text(i) == ",";
                index += 2 + (index + 1..).take_while(is_plain).count() as u32;
            }
            if self.text(index) != "::" {
                return None;
            }
            index += 1;
        }
        matches!(self.text(index), "*" | "&" | "&&").then_some(index + 1)
    }

    /// The index after the `*`, `&` and qualifiers that start at `index`.
    fn after_pointers(&self, mut index: u32) -> u32 {
        while matches!(self.text(index), "*" | "&" | "&&")
            || matches!(self.word(index), Word::Specifier(_))
        {
            index += 1;
        }
        index
    }

    fn ends_abstract_pointer(&self, index: u32) -> bool {
        let end = self.after_pointers(index);
        end > index && matches!(self.text(end), ")" | ",")
    }

    /// Whether the parentheses at `opener` are like those of `T (*)[3]`.
    fn holds_abstract_pointer(&self, opener: u32) -> bool {
        self.after_pointer(opener + 1)
            .is_some_and(|next| matches!(self.text(self.after_pointers(next)), ")" | "[" | "..."))
    }

    /// Whether `T` and the parentheses at `opener` start a declaration, as in `T (*p)[3];`.
    fn holds_declarator(&self, opener: u32) -> bool {
        let pointer = self.after_pointer(opener + 1);
        let name = self.after_pointers(pointer.unwrap_or(opener + 1));
        let mut end = name + 1;
        if self.text(name) == "(" && pointer.is_some() {
            end = self.after(name);
        } else if !self.is_name(name) {
            return false;
        }
        while self.text(end) == "[" || (pointer.is_some() && self.text(end) == "(") {
            end = self.after(end);
        }
        self.text(end) == ")"
            && match self.text(end + 1) {
                ";" | "=" | "," | "[" | "{" | ":" => true,
                next => next == "(" && pointer.is_some(),
            }
    }

    /// Whether what starts at `index`, after a name at the start of a statement, is a declarator.
    /// In a condition, `a * b;` and `a & b[0]` are expressions.
    pub fn declarator_follows(&self, index: u32, is_statement: bool) -> bool {
        if matches!(self.word(index), Word::Name | Word::Specifier(_) | Word::Attribute) {
            return true;
        }
        let name = self.after_pointers(index);
        self.is_name(name)
            && match self.text(name + 1) {
                "=" | ":" => true,
                next => is_statement && matches!(next, ";" | "," | "[" | "{"),
            }
    }
}
