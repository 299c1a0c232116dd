//! Changes to the text that leave every remaining token on its own line.

use std::ops::Range;

use super::tokens::is_line_marker;
use crate::lex::Token;

pub struct Edits<'t> {
    source: &'t [u8],
    tokens: &'t [Token<'t>],
    replacements: Vec<(Range<usize>, String)>,
}

impl<'t> Edits<'t> {
    pub fn new(source: &'t [u8], tokens: &'t [Token<'t>]) -> Self {
        Self { source, tokens, replacements: Vec::new() }
    }

    fn bytes(&self, index: usize) -> Range<usize> {
        let end = self.source.len();
        self.tokens.get(index).map_or(end..end, |it| it.span.start as usize..it.span.end as usize)
    }

    /// Replaces these tokens with one line of text.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let bytes = self.bytes(range.start).start..self.bytes(range.end - 1).end;
        self.replacements.push((bytes, text.to_owned()));
    }

    /// Leaves spaces, so that the host compiler's columns stay true.
    pub fn remove(&mut self, index: usize) {
        self.replace(index..index + 1, &" ".repeat(self.bytes(index).len()));
    }

    pub fn insert_before(&mut self, index: usize, text: &str) {
        let start = self.bytes(index).start;
        self.replacements.push((start..start, format!(" {text} ")));
    }

    pub fn insert_after(&mut self, index: usize, text: &str) {
        let end = self.bytes(index).end;
        self.replacements.push((end..end, format!(" {text} ")));
    }

    /// An edit inside an earlier one's range is void.
    pub fn apply(mut self) -> Vec<u8> {
        self.replacements.sort_by_key(|(bytes, _)| (bytes.start, !bytes.is_empty()));
        let source = self.source;
        let mut output = Vec::with_capacity(source.len());
        let mut copied = 0;
        for (bytes, text) in self.replacements {
            if bytes.start < copied {
                continue;
            }
            output.extend_from_slice(&source[copied..bytes.start]);
            output.extend_from_slice(text.as_bytes());
            copied = bytes.end;
            for line in source[bytes].split(|&byte| byte == b'\n').skip(1) {
                output.push(b'\n');
                if is_line_marker(line) {
                    output.extend_from_slice(line);
                }
            }
        }
        output.extend_from_slice(&source[copied..]);
        output
    }
}
