//! Reads what the host compiler's preprocessor has written.

use std::ops::Range;

use super::shape::{Shape, shapes};
use super::{Token, TokenKind};
use crate::source::Span;

pub struct Preprocessed<'a> {
    /// String literals need not be UTF-8.
    bytes: &'a [u8],
    /// The same with `$` for each byte that is not ASCII and for the backslash of `\u00e9`, which
    /// both may stand wherever a letter may.
    masked: String,
}

pub enum Element<'a> {
    /// Its span is in the bytes.
    Token(Token<'a>),
    /// A line marker, a pragma or a definition, without its newline.
    Directive(Range<usize>),
}

impl<'a> Preprocessed<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let ascii = bytes.iter().map(|&byte| if byte.is_ascii() { byte } else { b'$' }).collect();
        let ascii = String::from_utf8(ascii).expect("it is ASCII");
        let mut masked = ascii.clone();
        for (backslash, _) in ascii.match_indices('\\') {
            if ascii[backslash + 1..].starts_with(['u', 'U']) {
                masked.replace_range(backslash..=backslash, "$");
            }
        }
        Self { bytes, masked }
    }

    pub fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        let mut shapes = shapes(&self.masked);
        let is_masked = self.masked.as_bytes() != self.bytes;
        std::iter::from_fn(move || {
            let (kind, range) = shapes.find_map(|(shape, range)| {
                Some((shape.map_or(Some(TokenKind::Other), Shape::token_kind)?, range))
            })?;
            let mut text = &self.masked[range.clone()];
            // No other `#` is left after preprocessing.
            if text == "#" {
                let newline = shapes.find(|(shape, _)| *shape == Ok(Shape::Newline));
                let end = newline.map_or(self.bytes.len(), |(_, newline)| newline.start);
                return Some(Element::Directive(range.start..end));
            }
            if is_masked && text.contains('$') {
                text = str::from_utf8(&self.bytes[range.clone()]).unwrap_or(text);
            }
            let span = Span { start: range.start as u32, end: range.end as u32, expansion: 0 };
            Some(Element::Token(Token { kind, text, span }))
        })
    }
}
