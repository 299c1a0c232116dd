//! Puts before the user's tokens as much of the library as they need.
//!
//! A name calls for the parts that declare it, and each of those for the parts that it uses. Parsing
//! costs more than reading, so a part's declaration is taken only if its name is spelled by the user,
//! or by something else that is taken.

use rustc_hash::{FxHashMap, FxHashSet};

use super::include::Address;
use super::substitute::spell;
use super::{Macros, Preprocessor};
use crate::headers::{Folder, parts_for};
use crate::lex::{Lexeme, Token, TokenKind};
use crate::outline::Outline;
use crate::source::Span;

/// These decide the layouts of the host's standard library.
const LAYOUT_MACROS: [&str; 3] = ["_GLIBCXX_USE_CXX11_ABI", "_GLIBCXX_DEBUG", "_LIBCPP_VERSION"];

/// Whether a range loop, a structured binding or a braced list uses this without naming it.
pub fn is_implied(name: &str) -> bool {
    matches!(name, "begin" | "end" | "get" | "initializer_list" | "tuple_element" | "tuple_size")
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn parts_called_for(&self) -> Vec<&'static str> {
        // The keyword stands for the class behind this alias.
        let spelled =
            names(&self.output.all).map(|it| if it == "__int128" { "__int128_t" } else { it });
        parts_for(&spelled.collect(), &self.output.enabled)
    }

    /// Each part starts with just `macros` defined, and the user's [`LAYOUT_MACROS`].
    pub(super) fn prepend_library(
        &mut self,
        paths: &[&str],
        macros: &Macros<'a>,
        is_implied: fn(&str) -> bool,
    ) {
        if self.is_stopped {
            return;
        }
        self.forget_doubts();
        let mut macros = macros.clone();
        for name in
            LAYOUT_MACROS.into_iter().filter(|name| self.is_defined(name)).collect::<Vec<_>>()
        {
            let word = Lexeme::new(TokenKind::Identifier, name, Span::default());
            let value = spell(&self.expand_all(vec![word], Span::default()));
            self.output.layout_macros.push(format!("{name} {value}"));
            macros.extend(self.macros.remove_entry(name));
        }
        let mut user = std::mem::take(&mut self.output);
        let mut selection =
            Selection { is_implied, spelled: Default::default(), waiting: Default::default() };
        selection.take(&user.all);
        let mut parts = Vec::new();
        for &path in paths {
            self.macros.clone_from(&macros);
            self.includes.forget_pragma_once();
            self.read_whole(Address::Embedded(Folder::Library, path.into()));
            let tokens = &*self.arena.alloc_slice_copy(&self.output.all);
            self.output.all.clear();
            let outline = Outline::new(tokens);
            parts.extend(outline.declarations(outline.all()).map(|declaration| {
                let name = outline.only_name(&declaration).map(|name| tokens[name].text);
                let tokens = &tokens[declaration.tokens];
                (selection.offer(name, tokens), tokens)
            }));
        }
        let is_taken = |name: Option<_>| name.is_none_or(|name| selection.spelled.contains(name));
        let taken = parts.into_iter().filter(|&(awaited, _)| is_taken(awaited));
        let library = taken.map(|(_, tokens)| tokens).collect::<Vec<_>>().concat();
        user.shift(library.len() as u32);
        user.all.splice(..0, library);
        self.output = user;
    }
}

struct Selection<'a> {
    is_implied: fn(&str) -> bool,
    spelled: FxHashSet<&'a str>,
    /// The declarations that are taken once their name is spelled.
    waiting: FxHashMap<&'a str, Vec<&'a [Token<'a>]>>,
}

impl<'a> Selection<'a> {
    /// Takes the declaration, or returns the name that has to be spelled first.
    fn offer(&mut self, name: Option<&'a str>, declaration: &'a [Token<'a>]) -> Option<&'a str> {
        let is_awaited = |name: &&str| !self.spelled.contains(name) && !(self.is_implied)(name);
        let awaited = name.filter(is_awaited);
        match awaited {
            Some(name) => self.waiting.entry(name).or_default().push(declaration),
            None => self.take(declaration),
        }
        awaited
    }

    fn take(&mut self, tokens: &[Token<'a>]) {
        for name in names(tokens) {
            if self.spelled.insert(name) {
                for declaration in self.waiting.remove(name).unwrap_or_default() {
                    self.take(declaration);
                }
            }
        }
    }
}

fn names<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter(|token| token.kind == TokenKind::Identifier).map(|token| token.text)
}
