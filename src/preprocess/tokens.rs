//! The preprocessor's result.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Doubt;
use crate::lex::Token;
use crate::source::Span;

/// Tokens `start..end` of [`Tokens::all`]. Later in the translation unit means a greater index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TokenRange {
    pub start: u32,
    pub end: u32,
}

impl TokenRange {
    pub fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Comment<'a> {
    /// The index of the token that follows.
    pub before: u32,
    /// With its `//` or `/* */`. An empty text stands for one or more blank lines.
    pub text: &'a str,
    /// Whether it starts on the line of the token before it.
    pub trailing: bool,
    /// Whether it stands in the file that is translated, and in no header.
    pub is_in_main: bool,
}

/// One expansion, outermost or nested, of an object-like macro.
#[derive(Clone, Copy, Debug)]
pub struct MacroUse<'a> {
    pub name: &'a str,
    /// The name in the `#define`, which tells one definition from another.
    pub definition: Span,
    /// The tokens that it became.
    pub range: TokenRange,
    /// Defined by the embedded headers, as `INT_MAX` is.
    pub is_library: bool,
}

/// A `<header>` that was not found and is not a well-known one.
#[derive(Clone, Copy, Debug)]
pub struct UnreadHeader<'a> {
    pub name: &'a str,
    /// Where it is included.
    pub span: Span,
    /// The index of the token that follows.
    pub before: u32,
    /// False only if it is installed in a system folder, and seen there to be for the host.
    pub may_have_device_code: bool,
}

/// The parts of the device library that the file uses, then the file, then the requested kernels.
#[derive(Default)]
pub struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    /// The user's file, with all it includes. The library's tokens come before it.
    pub user: TokenRange,
    /// For each kernel that the caller asked for by name, its expression.
    pub requests: Vec<TokenRange>,
    /// In order of position.
    pub comments: Vec<Comment<'a>>,
    /// In order of their first token, outer before inner.
    pub macro_uses: Vec<MacroUse<'a>>,
    /// Definitions whose value went somewhere that `macro_uses` misses: `#if`, `#` or `##`.
    pub consumed_macros: Vec<Span>,
    /// The comments above and after each of the user's `#define`s, by [`MacroUse::definition`].
    pub macro_comments: FxHashMap<Span, Vec<Comment<'a>>>,
    /// The library's headers that were included.
    pub enabled: Vec<&'a str>,
    /// The names and strings in the user's skipped groups and macro definitions.
    pub set_aside: FxHashSet<&'a str>,
    /// A skipped group includes one of the user's files.
    pub has_skipped_include: bool,
    pub unread_headers: Vec<UnreadHeader<'a>>,
    /// The tokens (perhaps none) whose presence or value hung on something that is not known.
    pub doubtful: Vec<(TokenRange, Doubt<'a>)>,
    /// The names that may have declarations which were not read.
    pub doubtful_names: Vec<(&'a str, Doubt<'a>)>,
    /// The definitions of the user's macros that the library's parts see.
    pub layout_macros: Vec<String>,
}

impl Tokens<'_> {
    /// Where a range is in the source.
    pub fn span(&self, range: TokenRange) -> Span {
        let Some(first) = self.all.get(range.start as usize) else { return Span::default() };
        match self.all.get((range.end as usize).wrapping_sub(1)) {
            Some(last)
                if last.span.expansion == first.span.expansion
                    && last.span.end > first.span.start =>
            {
                Span { end: last.span.end, ..first.span }
            }
            _ => first.span,
        }
    }

    /// The user's tokens, with a line for each line of source that gave any.
    #[cfg(any(test, feature = "cli"))]
    /// A standalone text also has the places, and the headers that it needs.
    pub fn user_text(&self, sources: &crate::source::SourceMap, is_standalone: bool) -> String {
        use crate::lex::TokenKind::{PragmaEnd, PragmaPack, PragmaUnroll};

        let (mut text, mut last_place) = (String::new(), None);
        if is_standalone {
            text += &format!("#pragma cu2cl enable {}\n", self.enabled.join(" "));
            text.extend(self.layout_macros.iter().map(|it| format!("#define {it}\n")));
        }
        for token in &self.all[self.user.start as usize..self.user.end as usize] {
            let place = sources.place(token.span);
            let starts_line =
                place != last_place || matches!(token.kind, PragmaUnroll | PragmaPack);
            if !text.is_empty() && !text.ends_with('\n') && token.kind != PragmaEnd {
                text.push(if starts_line { '\n' } else { ' ' });
            }
            if let Some((file, line)) = place.filter(|_| is_standalone && text.ends_with('\n')) {
                text += &format!("#line {line} {file:?}\n");
            }
            match token.kind {
                PragmaPack => text += &format!("#pragma pack({})\n", token.text),
                _ => text += token.text,
            }
            last_place = place;
        }
        text.trim_end().to_owned() + "\n"
    }

    /// Makes room for `count` tokens at the front.
    pub(super) fn shift(&mut self, count: u32) {
        let doubtful = self.doubtful.iter_mut().map(|(range, ..)| range);
        for range in doubtful.chain(&mut self.requests).chain([&mut self.user]) {
            *range = TokenRange { start: range.start + count, end: range.end + count };
        }
        for comment in &mut self.comments {
            comment.before += count;
        }
        for header in &mut self.unread_headers {
            header.before += count;
        }
    }
}
