//! Source text to preprocessing tokens.

#[cfg(feature = "cli")]
mod preprocessed;
mod scan;
mod shape;

use crate::source::Span;
#[cfg(feature = "cli")]
pub use preprocessed::{Element, Preprocessed};
pub use scan::{Lexeme, Remark, Scanned, scan};
pub use shape::single_token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Keywords and CUDA's qualifiers too.
    Identifier,
    /// A preprocessing number, with its suffix.
    Number,
    /// A character literal, with its prefix and quotes.
    Character,
    /// A string literal, raw or not, with its prefix and quotes. Neighbours are not joined.
    String,
    /// Digraphs and `and`, `not` and the like have their usual spelling. `<<<` is `<<`, `<`.
    Punctuator,
    /// Opens `#pragma unroll`. The macro-expanded count, if any, follows, and then `PragmaEnd`.
    PragmaUnroll,
    /// A `#pragma pack` took effect; the text is the new limit in decimal, `0` for none.
    PragmaPack,
    PragmaEnd,
    /// A stray character, which is an error only in device code.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// The spelling, without line splices.
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Token<'a> {
    /// The token with the usual spelling in place of a digraph or a word such as `and`.
    pub fn with_usual_spelling(self) -> Self {
        let text = match self.text {
            "<:" => "[",
            ":>" => "]",
            "<%" => "{",
            "%>" => "}",
            "%:" => "#",
            "%:%:" => "##",
            "and" => "&&",
            "and_eq" => "&=",
            "bitand" => "&",
            "bitor" => "|",
            "compl" => "~",
            "not" => "!",
            "not_eq" => "!=",
            "or" => "||",
            "or_eq" => "|=",
            "xor" => "^",
            "xor_eq" => "^=",
            _ => return self,
        };
        Self { kind: TokenKind::Punctuator, text, span: self.span }
    }
}
