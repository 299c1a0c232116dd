//! Finds the names in declarations without knowing which words are types: the first name in a
//! declaration is its type, and the second is what it declares.

use std::ops::Range;

use super::{Declaration, Outline, Word};
use crate::lex::TokenKind;

pub enum Name {
    At(Range<usize>),
    /// There is none, and one would go before this token.
    Missing(usize),
}

impl Outline<'_> {
    /// Parts a list at the commas that are outside brackets and template arguments.
    pub fn split_list(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        let (mut start, mut index) = (range.start, range.start);
        while index < range.end {
            let after_angles = (self.text(index) == "<").then(|| self.after_angles(index));
            if self.text(index) == "," {
                items.push(start..index);
                start = index + 1;
            }
            let after_angles = after_angles.flatten().filter(|&end| end <= range.end);
            index = after_angles.unwrap_or_else(|| self.after(index));
        }
        items.extend((start < range.end).then_some(start..range.end));
        items
    }

    /// The item without its default value or initializer.
    pub fn without_default(&self, item: Range<usize>) -> Range<usize> {
        let equals = self.outermost(item.clone()).find(|&index| self.text(index) == "=");
        item.start..equals.unwrap_or(item.end)
    }

    /// The index after each `template <…>` at `start`, and what is between the last one's angles.
    pub fn template_headers(&self, mut start: usize) -> Option<(usize, Option<Range<usize>>)> {
        let mut parameters = None;
        while (self.text(start), self.text(start + 1)) == ("template", "<") {
            let end = self.after_angles(start + 1)?;
            (start, parameters) = (end, Some(start + 2..end - 1));
        }
        Some((start, parameters))
    }

    /// The name that this declaration declares. `has_type` says that its type came earlier.
    pub fn declared_name(&self, range: Range<usize>, mut has_type: bool) -> Name {
        let mut index = self.after_attributes(range.start);
        while index < range.end {
            let next = match (self.text(index), self.word(index)) {
                (_, Word::Decltype) => {
                    has_type = true;
                    let end = self.after(index + 1);
                    if self.text(end) == "::" { self.after_name(end) } else { end }
                }
                (text, word) if text == "{" || word.is_simple_type(text) => {
                    has_type = true;
                    self.after(index)
                }
                ("(", _) if has_type && matches!(self.text(index + 1), "*" | "&" | "&&") => {
                    index + 1
                }
                ("*" | "&" | "&&" | "..." | "typename" | "template", _)
                | (_, Word::Specifier(_) | Word::ClassKey | Word::Noise) => index + 1,
                _ if self.kind(index) == TokenKind::String && self.before(index) == "extern" => {
                    index + 1
                }
                (text, word) if word != Word::None || matches!(text, "::" | "~") => {
                    let end = self.after_name(index);
                    if has_type || self.has(index..end, &["operator"]) {
                        return Name::At(index..end);
                    }
                    has_type = true;
                    end
                }
                _ => break,
            };
            index = self.after_attributes(next);
        }
        Name::Missing(index.min(range.end))
    }

    /// The index after a name with its scopes and template arguments.
    fn after_name(&self, start: usize) -> usize {
        let mut index = start;
        loop {
            while matches!(self.text(index), "::" | "~" | "template") {
                index += 1;
            }
            if self.text(index) == "operator" {
                let after_call = self.after(index + 1);
                return self.find(after_call, "(").unwrap_or(after_call);
            }
            index += 1;
            if self.text(index) == "<" {
                index = self.after_angles(index).unwrap_or(index);
            }
            if self.text(index) != "::" {
                return index;
            }
        }
    }

    /// The name, if this plainly declares one function, class, alias or trait and nothing else.
    pub fn only_name(&self, declaration: &Declaration) -> Option<usize> {
        let (start, _) = self.template_headers(declaration.head.start)?;
        let indices: Vec<_> = self.top_level(start..declaration.head.end).collect();
        let words: Vec<_> = indices.iter().map(|&index| self.text(index)).collect();
        let is_unusual = |word: &&str| {
            matches!(*word, "(" | "{" | "=" | "operator") || Word::of(word) == Word::ClassKey
        };
        let place = match words[..] {
            ["struct" | "class", _] | ["struct" | "class", _, "<"] => 1,
            ["struct" | "class", _, "{" | ":" | "<", ..] if words.ends_with(&["{"]) => 1,
            ["using", "::", _] => 2,
            ["using", _, "=", ..] => 1,
            ["constexpr", "bool", _, "=", ..] => 2,
            [ref before @ .., last, _, "("] if last != "::" => {
                (!before.iter().chain([&last]).any(is_unusual)).then_some(before.len() + 1)?
            }
            _ => return None,
        };
        Some(indices[place]).filter(|&name| self.word(name) == Word::Name)
    }

    /// The names that a `typedef` or `using` declaration seems to declare.
    pub fn alias_names(&self, declaration: &Declaration) -> impl Iterator<Item = usize> {
        let items = self.split_list(declaration.head.clone()).into_iter().enumerate();
        items.flat_map(|(place, item)| {
            let item = self.without_default(item);
            let guess = match self.declared_name(item.clone(), place > 0) {
                Name::At(name) => name.end,
                Name::Missing(place) => place,
            };
            // That guess stops short at a class's bases, and at the `namespace` of a directive.
            let last_tokens = [guess, item.end].map(|end| end.wrapping_sub(1));
            last_tokens.into_iter().filter(|&index| self.word(index) == Word::Name)
        })
    }
}
