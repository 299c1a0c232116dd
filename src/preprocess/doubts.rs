//! Tracks what a header that was not read, or a compiler that was not asked, could have changed.
//!
//! A condition is in doubt if it tests a name that such a header might define. So then is the text
//! that it governs, and each macro that any of its branches defines or removes, wherever that macro
//! is named later. Whether any of it is device code shows only after checking.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::UnreadHeader;
use super::{Preprocessor, TokenRange, search};
use crate::headers::{KnownHeader, is_foreign_macro, is_own_macro, known_header};
use crate::lex::{Lexeme, Token};
use crate::outline::Outline;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doubt<'a> {
    pub span: Span,
    pub question: Question<'a>,
}

/// What is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question<'a> {
    /// Whether the header defines the macro. Without one, whether the host compiler does.
    Macro { name: &'a str, header: Option<(&'a str, Span)> },
    /// The value of `__has_include(…)` or the like, with its operand.
    Operator(&'a str),
    /// Whether the header that is included at the span overloads or specialises the name.
    Declaration { name: &'a str, header: &'a str },
}

#[derive(Default)]
pub struct Doubts<'a> {
    /// The well-known headers that were passed over.
    known_headers: Vec<(&'static KnownHeader, &'a str, Span)>,
    /// The names that `-U` or `#undef` has removed.
    removed: FxHashSet<&'a str>,
    macros: FxHashMap<&'a str, Doubt<'a>>,
    /// That of a macro whose name has been read, and whose tokens are not all out yet.
    pub met: Option<Doubt<'a>>,
    /// How much of the output has been searched for templates that a header might specialise.
    searched: usize,
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn pass_over_known(&mut self, header: &'static KnownHeader, name: &str, at: Span) {
        self.doubts.known_headers.push((header, self.arena.alloc_str(name), at));
    }

    /// A header that nothing is known of may also add to the templates that precede it.
    pub(super) fn pass_over_unknown(&mut self, name: &str, span: Span) {
        let header = &*self.arena.alloc_str(name);
        let before = self.position();
        let may_have_device_code = !search::is_installed_for_host(name);
        let unread = UnreadHeader { name: header, span, before, may_have_device_code };
        self.output.unread_headers.push(unread);
        let start = std::mem::replace(&mut self.doubts.searched, self.output.all.len());
        let names = declared_with(&self.output.all[start..], &["template"]).into_iter();
        let doubt = |name| (name, Doubt { span, question: Question::Declaration { name, header } });
        self.output.doubtful_names.extend(names.map(doubt));
    }

    /// Why a condition cannot rely on whether this name is defined.
    pub(super) fn doubt_of(&self, Token { text: name, span, .. }: Token<'a>) -> Option<Doubt<'a>> {
        if let Some(&doubt) = self.doubts.macros.get(name) {
            return Some(doubt);
        }
        if self.is_defined(name) || self.doubts.removed.contains(name) || self.is_in_library() {
            return None;
        }
        let known = self.doubts.known_headers.iter().find(|(it, ..)| it.may_define(name));
        let header = match (known, self.output.unread_headers.first()) {
            (Some(&(_, header, at)), _) => Some((header, at)),
            _ if self.replay.is_none() && is_own_macro(name, self.standard) => None,
            (_, Some(unknown)) if !is_foreign_macro(name) => Some((unknown.name, unknown.span)),
            _ => return None,
        };
        Some(Doubt { span, question: Question::Macro { name, header } })
    }

    /// Whether the current group may be taken only because a system's macro is missing, as in a test
    /// for a supported platform. What the other groups would have defined is in doubt from then on.
    pub(super) fn is_reached_by_ignorance(&self) -> bool {
        let open = self.readers.iter().flat_map(|reader| &reader.conditionals);
        open.filter_map(|conditional| conditional.doubt).any(|doubt| match doubt.question {
            Question::Macro { header: Some((name, _)), .. } => known_header(name).is_some(),
            Question::Macro { header: None, .. } | Question::Operator(_) => true,
            Question::Declaration { .. } => false,
        })
    }

    /// Notes a `#define` or an `#undef` that has been obeyed.
    pub(super) fn note_change(&mut self, name: &'a str, is_removal: bool) {
        let mut open = self.readers.iter().flat_map(|reader| &reader.conditionals);
        match open.find_map(|conditional| conditional.doubt) {
            Some(doubt) => self.doubts.macros.insert(name, doubt),
            None => self.doubts.macros.remove(name),
        };
        if is_removal {
            self.doubts.removed.insert(name);
        }
    }

    /// Notes a name that may be a macro's, whether or not it is one here.
    pub(super) fn note_name(&mut self, name: &str) {
        if !self.doubts.macros.is_empty() && !self.is_in_library() {
            self.doubts.met = self.doubts.met.or_else(|| self.doubts.macros.get(name).copied());
        }
    }

    /// Notes the token that has just been put out.
    pub(super) fn note_output(&mut self) {
        let Some(doubt) = self.doubts.met else { return };
        let end = self.position();
        match self.output.doubtful.last_mut() {
            Some((range, last)) if *last == doubt && range.end + 1 == end => range.end = end,
            _ => self.output.doubtful.push((TokenRange { start: end - 1, end }, doubt)),
        }
        if self.expander.is_used_up() {
            self.doubts.met = None;
        }
    }

    /// Notes what a group would have defined or declared, had `doubt` gone the other way.
    pub(super) fn note_skipped(&mut self, lexemes: &[Lexeme<'a>], doubt: Doubt<'a>) {
        let mut code = Vec::new();
        for line in lexemes.chunk_by(|_, next| !next.starts_line) {
            match line {
                [hash, word, name, ..]
                    if hash.is_hash() && (word.is("define") || word.is("undef")) =>
                {
                    self.doubts.macros.insert(name.token.text, doubt);
                }
                [hash, ..] if hash.is_hash() => {}
                _ => code.extend(line.iter().map(|lexeme| lexeme.token)),
            }
        }
        let names = declared_with(&code, &["__device__", "template", "constexpr"]).into_iter();
        self.output.doubtful_names.extend(names.map(|name| (name, doubt)));
    }

    /// The library's parts know nothing of the user's macros.
    pub(super) fn forget_doubts(&mut self) {
        self.doubts = Doubts::default();
    }
}

/// The names, other than kernels', that are declared with one of `words`.
fn declared_with<'a>(tokens: &[Token<'a>], words: &[&str]) -> Vec<&'a str> {
    let outline = Outline::new(tokens);
    let declarations = outline.declarations(outline.all()).filter(|declaration| {
        let head = || outline.outermost(declaration.head.clone()).map(|it| outline.text(it));
        head().any(|it| words.contains(&it)) && head().all(|it| it != "__global__")
    });
    declarations.flat_map(|it| outline.only_name(&it)).map(|name| tokens[name].text).collect()
}
