//! What C++ shows of its structure before any name is looked up: which brackets pair, where a
//! declaration ends, what it seems to declare, and for which side it is compiled.
//!
//! Everything that reads tokens without parsing them does so through an [`Outline`]. It takes any
//! tokens, valid or not. Reading past either end gives an empty token, so scans need no bounds checks.

mod brackets;
mod cuda;
mod declarations;
mod declarators;
mod keywords;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::lex::{Token, TokenKind};
pub use brackets::{DEEPEST_BRACKET, Mismatch};
pub use cuda::ExecutionSpace;
pub use declarations::{Declaration, DeclarationKind};
#[cfg(feature = "cli")]
pub use declarators::Name;
pub use keywords::{Keywords, Word};

pub struct Outline<'a> {
    tokens: &'a [Token<'a>],
    /// For a bracket, the index of its partner. For one without, and for other tokens, their own.
    partners: Vec<u32>,
}

impl<'a> Outline<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        let mut outline = Self::unpaired(tokens);
        outline.pair(outline.all());
        outline
    }

    /// For a caller that will [`pair`](Self::pair) each part of the tokens on its own.
    pub fn unpaired(tokens: &'a [Token<'a>]) -> Self {
        Self { tokens, partners: (0..tokens.len() as u32).collect() }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::Other, |token| token.kind)
    }

    /// Keywords count too.
    pub fn is_identifier(&self, index: usize) -> bool {
        self.kind(index) == TokenKind::Identifier
    }

    pub fn word(&self, index: usize) -> Word {
        if self.is_identifier(index) { Word::of(self.text(index)) } else { Word::None }
    }

    /// Whether any token in `range`, in brackets or not, is one of `words`.
    pub fn has(&self, mut range: Range<usize>, words: &[&str]) -> bool {
        range.any(|index| words.contains(&self.text(index)))
    }

    fn touches_previous(&self, index: usize) -> bool {
        let pair = self.tokens.get(index.wrapping_sub(1)).zip(self.tokens.get(index));
        pair.is_some_and(|(previous, token)| previous.span.end == token.span.start)
    }

    /// The tokens on one line, with a space wherever the source parts them.
    #[cfg(feature = "cli")]
    pub fn spell(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for index in range.clone() {
            if index > range.start && !self.touches_previous(index) {
                text.push(' ');
            }
            text += self.text(index);
        }
        text
    }
}
