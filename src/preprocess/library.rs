//! Puts before the user's tokens as much of the library as they need.
//!
//! A name that is spelled calls for the parts that provide it. Of those parts' free functions, it
//! calls only for the ones of that name. What is taken spells more names, and so on.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{Declaration, declarations, names};
use super::host_bodies::without_host_bodies;
use super::include::Address;
use super::{Macros, Preprocessor};
use crate::headers::{Folder, Selection};
use crate::lex::Token;

/// Whether a range loop or a structured binding calls this function without naming it.
pub fn is_implied(name: &str) -> bool {
    matches!(name, "begin" | "end" | "get")
}

impl<'a> Preprocessor<'a, '_> {
    /// Each part starts with just `macros` defined.
    pub(super) fn prepend_library(&mut self, macros: &Macros<'a>, is_implied: fn(&str) -> bool) {
        if self.is_stopped {
            return;
        }
        let mut user = std::mem::take(&mut self.output);
        let mut demand =
            Demand { is_implied, spelled: Default::default(), waiting: Default::default() };
        for tokens in without_host_bodies(&user.all) {
            demand.take(tokens, &mut self.selection);
        }
        let mut parts = BTreeMap::new();
        while let Some((place, path)) = self.selection.next_part() {
            self.macros.clone_from(macros);
            self.includes.forget_pragma_once();
            self.read_whole(Address::Embedded(Folder::Library, path.into()));
            let declarations = declarations(self.arena.alloc_slice_copy(&self.output.all));
            self.output.all.clear();
            for declaration in &declarations {
                demand.offer(declaration, &mut self.selection);
            }
            parts.insert(place, declarations);
        }
        let taken = parts.values().flatten().filter(|it| demand.awaited_name(it).is_none());
        let library: Vec<_> = taken.flat_map(|declaration| declaration.whole).copied().collect();
        user.shift(library.len() as u32);
        user.all.splice(..0, library);
        self.output = user;
    }
}

struct Demand<'a> {
    is_implied: fn(&str) -> bool,
    spelled: FxHashSet<&'a str>,
    /// The declarations that are taken once their name is spelled.
    waiting: FxHashMap<&'a str, Vec<&'a [Token<'a>]>>,
}

impl<'a> Demand<'a> {
    fn offer(&mut self, declaration: &Declaration<'a, 'a>, selection: &mut Selection) {
        match self.awaited_name(declaration) {
            Some(name) => self.waiting.entry(name).or_default().push(declaration.whole),
            None => self.take(declaration.whole, selection),
        }
    }

    /// The name that would have to be spelled for the declaration to be taken.
    fn awaited_name(&self, declaration: &Declaration<'_, 'a>) -> Option<&'a str> {
        let name = declaration.function_name().or(declaration.imported_name())?;
        (!self.spelled.contains(name) && !(self.is_implied)(name)).then_some(name)
    }

    fn take(&mut self, tokens: &[Token<'a>], selection: &mut Selection) {
        for name in names(tokens) {
            if self.spelled.insert(name) {
                selection.want(name);
                for declaration in self.waiting.remove(name).unwrap_or_default() {
                    self.take(declaration, selection);
                }
            }
        }
    }
}
