//! A whole file to its tokens and comments.
//!
//! Line splices are removed first, so the shapes need not know of them. Spans are mapped back to
//! the text as it is written.

use bumpalo::Bump;

use super::shape::{Shape, shapes};
use super::{Token, TokenKind};
use crate::diagnostics::{Code, Problem};
use crate::source::Span;

/// A token with what only the preprocessor needs to know of it.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub token: Token<'a>,
    pub starts_line: bool,
    pub follows_space: bool,
    /// It was met inside the expansion of the macro that it names, and so never expands.
    pub is_final: bool,
}

impl<'a> Lexeme<'a> {
    pub fn new(kind: TokenKind, text: &'a str, span: Span) -> Self {
        let token = Token { kind, text, span };
        Self { token, starts_line: false, follows_space: false, is_final: false }
    }

    pub fn is(&self, text: &str) -> bool {
        self.token.text == text
    }

    pub fn is_identifier(&self) -> bool {
        self.token.kind == TokenKind::Identifier
    }

    pub fn is_hash(&self) -> bool {
        matches!(self.token.text, "#" | "%:")
    }
}

/// A comment, or blank lines if its text is empty.
#[derive(Clone, Copy, Debug)]
pub struct Remark<'a> {
    /// The index of the lexeme that follows.
    pub before: usize,
    pub text: &'a str,
    pub trailing: bool,
}

#[derive(Default)]
pub struct Scanned<'a> {
    pub lexemes: Vec<Lexeme<'a>>,
    pub remarks: Vec<Remark<'a>>,
    /// The index of the `#` of each directive.
    pub directives: Vec<usize>,
}

/// Scans `text`, whose first byte has the offset `start`. Stops early after `most` tokens and
/// comments.
pub fn scan<'a>(
    arena: &'a Bump,
    text: &'a str,
    start: u32,
    most: usize,
) -> Result<Scanned<'a>, Problem> {
    let spliced = Spliced::new(arena, text);
    // Few files have more tokens than this, and what stays unused costs nothing.
    let lexemes = Vec::with_capacity(most.min(text.len() / 3));
    let mut scanned = Scanned { lexemes, ..Scanned::default() };
    let (mut starts_line, mut follows_space, mut line_is_blank) = (true, false, true);
    let mut shapes = shapes(spliced.text);
    while let Some((shape, range)) = shapes.next()
        && scanned.lexemes.len() + scanned.remarks.len() <= most
    {
        let before = scanned.lexemes.len();
        match shape {
            Ok(Shape::Space) => follows_space = true,
            Ok(Shape::Newline) => {
                let repeats = |last: &Remark| last.before == before && last.text.is_empty();
                if line_is_blank && !scanned.remarks.last().is_some_and(repeats) {
                    scanned.remarks.push(Remark { before, text: "", trailing: false });
                }
                (starts_line, follows_space, line_is_blank) = (true, true, true);
            }
            Ok(Shape::Comment) => {
                let text = spliced.text[range].trim_end();
                scanned.remarks.push(Remark { before, text, trailing: !starts_line });
                (follows_space, line_is_blank) = (true, false);
            }
            _ => {
                let written = spliced.written(range.start)..spliced.written(range.end - 1) + 1;
                let span = Span {
                    start: start + written.start as u32,
                    end: start + written.end as u32,
                    expansion: 0,
                };
                let spelling = &spliced.text[range];
                let token = match shape {
                    Ok(Shape::RawString) => {
                        Token { kind: TokenKind::String, text: &text[written], span }
                    }
                    Ok(shape) => {
                        let kind = shape.token_kind().unwrap_or(TokenKind::Other);
                        Token { kind, text: spelling, span }
                    }
                    Err(()) => stray(spelling, span)?,
                };
                let lexeme = Lexeme { token, starts_line, follows_space, is_final: false };
                if starts_line && lexeme.is_hash() {
                    scanned.directives.push(before);
                }
                scanned.lexemes.push(lexeme);
                (starts_line, follows_space, line_is_blank) = (false, false, false);
            }
        }
    }
    Ok(scanned)
}

/// Text that is no token. Only what swallows the rest of the file is an error at once.
fn stray(text: &str, span: Span) -> Result<Token<'_>, Problem> {
    let unclosed = |what: &str, ending: &str| {
        let opening = Span { end: span.start + 1, ..span };
        let problem = Problem::new(Code::InvalidToken, opening, format!("unterminated {what}"));
        Err(problem.help(format!("close it with {ending}")))
    };
    if text.starts_with("/*") {
        return unclosed("comment", "`*/`");
    }
    if text.trim_start_matches(['u', '8', 'U', 'L']).starts_with("R\"") {
        return unclosed("raw string", "`)`, its delimiter and `\"`");
    }
    Ok(Token { kind: TokenKind::Other, text, span })
}

/// Text without its line splices.
struct Spliced<'a> {
    text: &'a str,
    /// For each splice, its offset in `text` and the bytes removed up to and with it.
    removed: Vec<(usize, usize)>,
}

impl<'a> Spliced<'a> {
    fn new(arena: &'a Bump, written: &'a str) -> Self {
        let (mut text, mut removed, mut copied) = (String::new(), Vec::new(), 0);
        for (backslash, _) in written.match_indices('\\') {
            // As in gcc, spaces may stand between the backslash and the end of the line.
            let after = written[backslash + 1..].trim_start_matches([' ', '\t']);
            if let Some(next_line) = after.strip_prefix('\n') {
                text.push_str(&written[copied..backslash]);
                copied = written.len() - next_line.len();
                removed.push((text.len(), copied - text.len()));
            }
        }
        if removed.is_empty() {
            return Self { text: written, removed };
        }
        text.push_str(&written[copied..]);
        Self { text: arena.alloc_str(&text), removed }
    }

    /// Where the byte at `offset` is written.
    fn written(&self, offset: usize) -> usize {
        let passed = self.removed.partition_point(|&(at, _)| at <= offset);
        offset + self.removed[..passed].last().map_or(0, |&(_, bytes)| bytes)
    }
}
