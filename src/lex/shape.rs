//! The shapes of tokens, white space and comments, in text that has no line splices.

use std::ops::Range;

use logos::{Lexer, Logos};

use super::TokenKind;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    #[regex(r"[ \t\x0b\x0c\x00\x1a\u{feff}]+")]
    Space,
    #[token("\n")]
    Newline,
    #[token("//", rest_of_line)]
    #[token("/*", block_comment)]
    Comment,
    #[regex(
        r"[a-zA-Z_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}][a-zA-Z0-9_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}]*"
    )]
    Identifier,
    #[regex(r"\.?[0-9]([0-9a-zA-Z_.]|[eEpP][+-]|'[0-9a-zA-Z_])*")]
    Number,
    #[regex(r"(u8|u|U|L)?'", |lexer| quoted(lexer, b'\''))]
    Character,
    #[regex(r#"(u8|u|U|L)?""#, |lexer| quoted(lexer, b'"'))]
    String,
    #[regex(r#"(u8|u|U|L)?R"[^ ()\\\n"]*\("#, raw_string)]
    RawString,
    #[regex(r"[-+*/%^&|~!=<>?:;,.#()\[\]{}]|[-+*/%^&|!=<>]=|<<=?|>>=?|<=>|&&|\|\||\+\+|--")]
    #[regex(r"->\*?|\.\*|\.\.\.|::|##|<%|%>|:>|%:|%:%:")]
    Punctuator,
    /// The digraph, or `<` before the `::` of `vector<::name>`.
    #[token("<:")]
    LessColon,
}

impl Shape {
    pub fn token_kind(self) -> Option<TokenKind> {
        match self {
            Self::Space | Self::Newline | Self::Comment => None,
            Self::Identifier => Some(TokenKind::Identifier),
            Self::Number => Some(TokenKind::Number),
            Self::Character => Some(TokenKind::Character),
            Self::String | Self::RawString => Some(TokenKind::String),
            Self::Punctuator | Self::LessColon => Some(TokenKind::Punctuator),
        }
    }
}

/// Cuts all of `text` up. What is no token is an error.
pub fn shapes(text: &str) -> impl Iterator<Item = (Result<Shape, ()>, Range<usize>)> {
    let mut lexer = Shape::lexer(text);
    std::iter::from_fn(move || {
        let (shape, mut range) = (lexer.next()?, lexer.span());
        if shape == Ok(Shape::LessColon) && is_scope_not_digraph(lexer.remainder()) {
            range.end -= 1;
            lexer = Shape::lexer(text);
            lexer.bump(range.end);
        }
        Some((shape, range))
    })
}

/// `<::` is `<` and `::`, unless `:` or `>` comes next.
fn is_scope_not_digraph(after_digraph: &str) -> bool {
    after_digraph.strip_prefix(':').is_some_and(|rest| !rest.starts_with([':', '>']))
}

/// The kind of the token that all of `text` spells, if it spells one.
pub fn single_token(text: &str) -> Option<TokenKind> {
    let mut lexer = Shape::lexer(text);
    lexer.next()?.ok()?.token_kind().filter(|_| lexer.remainder().is_empty())
}

fn rest_of_line(lexer: &mut Lexer<Shape>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find('\n').unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<Shape>) -> bool {
    through(lexer, "*/")
}

fn raw_string(lexer: &mut Lexer<Shape>) -> bool {
    let delimiter = lexer.slice().split(['"', '(']).nth(1).unwrap_or_default();
    through(lexer, &format!("){delimiter}\""))
}

/// Takes the text up to and with `ending`, or fails with all that is left.
fn through(lexer: &mut Lexer<Shape>, ending: &str) -> bool {
    let rest = lexer.remainder();
    let found = rest.find(ending);
    lexer.bump(found.map_or(rest.len(), |index| index + ending.len()));
    found.is_some()
}

/// Takes the rest of a literal. A quote that is never closed fails with the rest of its line.
fn quoted(lexer: &mut Lexer<Shape>, quote: u8) -> bool {
    let mut is_escaped = false;
    for (index, byte) in lexer.remainder().bytes().enumerate() {
        if byte == b'\n' {
            break;
        }
        if byte == quote && !is_escaped {
            lexer.bump(index + 1);
            return true;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    rest_of_line(lexer);
    false
}
