//! The tokens of the host compiler's preprocessed text.

use crate::lex::{Element, Preprocessed, Token};
use crate::source::Span;

pub struct HostTokens<'a> {
    /// A `>` stands alone, unless in `>=` or `->`, so that an edit can go between two.
    pub all: Vec<Token<'a>>,
    pub is_in_system_header: Vec<bool>,
}

impl<'a> HostTokens<'a> {
    pub fn new(source: &[u8], preprocessed: &'a Preprocessed) -> Self {
        let all = Vec::with_capacity(source.len() / 4);
        let (mut tokens, mut is_system) = (Self { all, is_in_system_header: Vec::new() }, false);
        for element in preprocessed.elements() {
            match element {
                Element::Directive(line) if is_line_marker(&source[line.clone()]) => {
                    let line = &source[line];
                    is_system = line.ends_with(b" 3") || line.ends_with(b" 3 4");
                }
                Element::Directive(_) => {}
                Element::Token(token @ Token { text: ">>" | ">>=", span, .. }) => {
                    let (first, second) = token.text.split_at(1);
                    let middle = span.start + 1;
                    tokens.all.extend([
                        Token { text: first, span: Span { end: middle, ..span }, ..token },
                        Token { text: second, span: Span { start: middle, ..span }, ..token },
                    ]);
                }
                Element::Token(token) => tokens.all.push(token.with_usual_spelling()),
            }
            tokens.is_in_system_header.resize(tokens.all.len(), is_system);
        }
        tokens
    }
}

pub fn is_line_marker(line: &[u8]) -> bool {
    matches!(line, [b'#', b' ', b'0'..=b'9', ..])
}
