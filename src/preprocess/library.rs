//! Reads the parts of the library that the user's tokens name, and those that they name in turn.

use std::collections::BTreeMap;

use super::host_bodies::without_host_bodies;
use super::include::Address;
use super::{Macros, Preprocessor};
use crate::headers::{Folder, Selection};
use crate::lex::{Token, TokenKind};

impl<'a> Preprocessor<'a, '_> {
    /// Puts the parts before the output. Each starts with just `macros` defined.
    pub(super) fn prepend_library(&mut self, macros: &Macros<'a>) {
        if self.is_stopped {
            return;
        }
        let mut user = std::mem::take(&mut self.output);
        for tokens in without_host_bodies(&user.all) {
            name_parts(tokens, &mut self.selection);
        }
        let mut parts = BTreeMap::new();
        while let Some((place, path)) = self.selection.next_part() {
            self.macros.clone_from(macros);
            self.includes.forget_pragma_once();
            self.read_whole(Address::Embedded(Folder::Library, path.into()));
            name_parts(&self.output.all, &mut self.selection);
            // A comment after the part's last token would pass for the next file's.
            let end = self.position();
            self.output.comments.retain(|comment| comment.before < end);
            parts.insert(place, std::mem::take(&mut self.output));
        }
        let library_length: usize = parts.values().map(|part| part.all.len()).sum();
        let (mut all, mut comments) = (Vec::with_capacity(library_length + user.all.len()), vec![]);
        for part in parts.values_mut().chain([&mut user]) {
            part.shift(all.len() as u32);
            all.append(&mut part.all);
            comments.append(&mut part.comments);
        }
        (user.all, user.comments) = (all, comments);
        self.output = user;
    }
}

fn name_parts<'a>(tokens: &[Token<'a>], selection: &mut Selection<'a>) {
    for token in tokens.iter().filter(|token| token.kind == TokenKind::Identifier) {
        selection.see(token.text);
    }
}
