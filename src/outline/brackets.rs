//! Pairs brackets, and guesses at the angles around template arguments.

use std::ops::Range;

use super::{Keywords, Outline, Word};
use crate::lex::TokenKind;

pub const DEEPEST_BRACKET: usize = 1024;

/// What is wrong with some tokens' brackets.
#[derive(Debug, PartialEq, Eq)]
pub enum Mismatch {
    ClosesNothing(usize),
    /// This one is still open where a bracket around it closes.
    Unclosed(usize),
    /// These are open at the end, the outermost first.
    OpenAtEnd(Vec<usize>),
    /// This one opens a level past [`DEEPEST_BRACKET`]. It is paired all the same.
    TooDeep(usize),
}

impl Outline<'_> {
    /// Pairs all the brackets in `part` that can be, and returns the first mismatch.
    pub fn pair(&mut self, part: Range<usize>) -> Option<Mismatch> {
        let (mut open, mut counts, mut first) = (Vec::new(), [0usize; 3], None);
        for index in part {
            let token = &self.tokens[index];
            let (TokenKind::Punctuator, &[byte]) = (token.kind, token.text.as_bytes()) else {
                continue;
            };
            if let Some(shape) = b"([{".iter().position(|&it| it == byte) {
                open.push((index, shape));
                counts[shape] += 1;
                if open.len() > DEEPEST_BRACKET {
                    first.get_or_insert(Mismatch::TooDeep(index));
                }
            } else if let Some(shape) = b")]}".iter().position(|&it| it == byte) {
                if counts[shape] == 0 {
                    first.get_or_insert(Mismatch::ClosesNothing(index));
                    continue;
                }
                while let Some((opener, opened)) = open.pop() {
                    counts[opened] -= 1;
                    if opened == shape {
                        self.partners.swap(opener, index);
                        break;
                    }
                    first.get_or_insert(Mismatch::Unclosed(opener));
                }
            }
        }
        let open: Vec<_> = open.into_iter().map(|(index, _)| index).collect();
        first.or((!open.is_empty()).then_some(Mismatch::OpenAtEnd(open)))
    }

    /// Reads on as if the token at `last` closed this bracket.
    pub fn close_at(&mut self, opener: usize, last: usize) {
        self.partners[opener] = last as u32;
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partners.get(index).map_or(index, |&partner| partner as usize)
    }

    /// The index after a token, or after its partner if it opens a bracket.
    pub fn after(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    /// The indices in `range` that are outside all brackets. Opening brackets are among them.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < range.end)
    }

    /// The first `wanted` from `start` on, outside brackets and before the statement ends.
    pub fn find(&self, start: usize, wanted: &str) -> Option<usize> {
        let stops = |text| text == wanted || matches!(text, ";" | ")" | "]" | "}");
        let is_found = |&index: &usize| stops(self.text(index)) && !self.opens_requirements(index);
        let index = self.outermost(start..self.tokens.len()).find(is_found)?;
        (self.text(index) == wanted).then_some(index)
    }

    /// Whether this brace opens the requirements of a `requires` expression in a constraint.
    pub fn opens_requirements(&self, brace: usize) -> bool {
        let before = brace.wrapping_sub(1);
        let keyword =
            if self.text(before) == ")" { self.partner(before).wrapping_sub(1) } else { before };
        self.text(brace) == "{"
            && self.text(keyword) == "requires"
            && matches!(self.before(keyword), "requires" | "&&" | "||")
    }

    /// The index after the `>` or `>>` that closes this `<`.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        self.after_angles_within(open..self.tokens.len())
    }

    /// The `<` that this `>` closes. As some `<` may compare, there can be several candidates. The
    /// nearest after a name that `is_template` wins, and else the outermost that seems to close here.
    #[cfg(feature = "cli")]
    pub fn before_angles(&self, close: usize, is_template: impl Fn(&str) -> bool) -> Option<usize> {
        let (mut candidates, mut index, mut nested) = (Vec::new(), close, 0);
        while index > 0 && !matches!(self.before(index), ";" | "(" | "[" | "{") {
            index = self.partner(index - 1).min(index - 1);
            match self.text(index) {
                "<" if !self.is_identifier(index.wrapping_sub(1)) => {}
                "<" if nested > 0 => nested -= 1,
                "<" if is_template(self.before(index)) => return Some(index),
                "<" => candidates.push(index),
                text @ (">" | ">>") => nested += text.len(),
                _ => {}
            }
        }
        let end = close + 1;
        candidates.into_iter().rfind(|&open| self.after_angles_within(open..end) == Some(end))
    }

    fn after_angles_within(&self, range: Range<usize>) -> Option<usize> {
        // `N < 4` among the arguments unbalances them; such a comparison is nearly always spaced.
        let is_spaced = |index| !self.touches_previous(index) && !self.touches_previous(index + 1);
        self.close_angles(range.clone(), |_| true)
            .or_else(|| self.close_angles(range, |it| !is_spaced(it)))
    }

    fn close_angles(&self, range: Range<usize>, may_open: impl Fn(usize) -> bool) -> Option<usize> {
        let mut depth = 1;
        for index in self.outermost(range.start + 1..range.end) {
            match self.text(index) {
                "<" if self.is_identifier(index - 1) && may_open(index) => depth += 1,
                text @ (">" | ">>") if depth <= text.len() => return Some(index + 1),
                text @ (">" | ">>") => depth -= text.len(),
                ";" | ")" | "]" | "}" => return None,
                text if text.starts_with("__") && Word::of(text).is(Keywords::CUDA) => return None,
                _ => {}
            }
        }
        None
    }

    /// As [`Self::outermost`], but also outside template arguments, attributes, the operand of
    /// `decltype` and an operator's symbol. Of template arguments, the `<` is among them.
    pub fn top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        // After one `<` that nothing closes, trying each later one would take quadratic time.
        let (mut next, mut has_angles) = (range.start, true);
        std::iter::from_fn(move || {
            let index = self.after_attributes(next);
            if index >= range.end {
                return None;
            }
            next = match (self.text(index), self.text(index + 1)) {
                ("<", _) if has_angles && self.is_identifier(index.wrapping_sub(1)) => {
                    let end = self.after_angles(index);
                    has_angles = end.is_some();
                    end.unwrap_or(index + 1)
                }
                ("operator", symbol) if !matches!(symbol, ";" | "{" | "}" | ")" | "]") => {
                    self.after(index + 1)
                }
                (_, "(") if self.word(index) == Word::Decltype => self.after(index + 1),
                _ => self.after(index),
            };
            Some(index)
        })
    }

    /// The first index from `index` on that is in no attribute.
    pub fn after_attributes(&self, mut index: usize) -> usize {
        loop {
            index = match (self.text(index), self.text(index + 1)) {
                ("[", "[") => self.after(index),
                (_, "(") if self.word(index) == Word::Attribute => self.after(index + 1),
                _ => return index,
            };
        }
    }
}
