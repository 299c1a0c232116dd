//! Doubts about the source text that matter only where it has turned out to be device code.

use rustc_hash::FxHashSet;

use crate::diagnostics::{Code, Problem};
use crate::lex::TokenKind;
use crate::preprocess::{TokenRange, Tokens};
use crate::sema::program::Program;

pub struct DeviceText<'t> {
    tokens: &'t Tokens<'t>,
    /// In order of their starts. Each end is the furthest so far, so one search finds any overlap.
    ranges: Vec<TokenRange>,
}

impl<'t> DeviceText<'t> {
    pub fn new(tokens: &'t Tokens<'t>, program: &Program) -> Self {
        let functions = program.functions.values().filter(|it| it.body.is_some()).map(|it| it.at);
        let globals = program.globals.values().map(|global| global.at);
        let classes = program.classes.values().map(|class| class.at);
        let mut ranges: Vec<_> = functions.chain(globals).chain(classes).collect();
        if !tokens.unread_headers.is_empty() {
            ranges.extend(&program.evaluated);
            ranges.extend(program.enums.values().flat_map(|it| &it.enumerators).map(|it| it.at));
            ranges.extend(aliases_named_in(&ranges, tokens));
        }
        ranges.sort_unstable_by_key(|range| range.start);
        let mut furthest = 0;
        for range in &mut ranges {
            furthest = furthest.max(range.end);
            range.end = furthest;
        }
        Self { tokens, ranges }
    }

    /// One for each conditional that shaped device code, and that an unread header might decide.
    pub fn unread_header_warnings(&self) -> Vec<Problem> {
        let Some(&(header, included)) = self.tokens.unread_headers.first() else {
            return Vec::new();
        };
        let doubts = self.tokens.doubtful.iter().filter(|(range, ..)| self.overlaps(*range));
        let warnings = doubts.map(|&(_, name, span)| {
            let message =
                format!("device code depends on `{name}`, which `<{header}>` might define");
            Problem::new(Code::UnreadHeader, span, message)
                .note(included, "this header was not found")
        });
        warnings.collect()
    }

    /// Reading has replaced the bytes that are not UTF-8, so such a literal has lost its value.
    pub fn undecodable_literals(&self) -> impl Iterator<Item = Problem> {
        let literals = self.tokens.all.iter().zip(0..).filter(|&(token, start)| {
            matches!(token.kind, TokenKind::String | TokenKind::Character)
                && token.text.contains(char::REPLACEMENT_CHARACTER)
                && self.overlaps(TokenRange { start, end: start + 1 })
        });
        literals.map(|(token, _)| {
            Problem::new(Code::InvalidToken, token.span, "a literal in device code is not UTF-8")
                .help("save the file as UTF-8, or write the bytes as escapes such as `\\xe9`")
        })
    }

    fn overlaps(&self, range: TokenRange) -> bool {
        let earlier = &self.ranges[..self.ranges.partition_point(|it| it.start < range.end)];
        earlier.last().is_some_and(|code| code.end > range.start)
    }
}

/// The `typedef` and `using` declarations whose names are spelled in `ranges`, or in each other.
fn aliases_named_in(ranges: &[TokenRange], tokens: &Tokens) -> Vec<TokenRange> {
    let text = |index: u32| tokens.all[index as usize].text;
    let mut spelled: FxHashSet<_> =
        ranges.iter().flat_map(|it| it.start..it.end).map(text).collect();
    let (mut aliases, mut end) = (Vec::new(), tokens.user.end);
    for start in (tokens.user.start..tokens.user.end).rev() {
        if text(start) == ";" {
            end = start + 1;
        } else if matches!(text(start), "typedef" | "using") {
            let is_declared = |&index: &u32| {
                tokens.all[index as usize].kind == TokenKind::Identifier
                    && matches!(text(index + 1), ";" | "=" | "[")
            };
            if (start..end - 1).find(is_declared).is_some_and(|name| spelled.contains(text(name))) {
                spelled.extend((start..end).map(text));
                aliases.push(TokenRange { start, end });
            }
            end = start;
        }
    }
    aliases
}
