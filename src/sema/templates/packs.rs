//! The expansion of packs ([temp.variadic]).
//!
//! A pack is expanded by trial: the pattern is checked for index 0, 1, … and each pack that it
//! names gives its element at that index, until one has no more.

use crate::sema::prelude::*;

pub struct Expansion {
    index: usize,
    /// The length of the packs met so far.
    length: Option<usize>,
    is_open: bool,
}

impl<'a> Checker<'a> {
    /// The results of `pattern` for each element of its packs, or just once if it is no expansion;
    /// and whether the one result stands for an open pack.
    pub fn expand_if<T>(
        &mut self,
        is_expansion: bool,
        at: TokenRange,
        mut pattern: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<(Vec<T>, bool)> {
        if !is_expansion {
            return Ok((vec![pattern(self)?], false));
        }
        let mut results = Vec::new();
        loop {
            self.frame.expansions.push(Expansion {
                index: results.len(),
                length: None,
                is_open: false,
            });
            let result = pattern(self);
            let Some(Expansion { length, is_open, .. }) = self.frame.expansions.pop() else {
                return Err(Failure::Silent);
            };
            match result {
                Err(Failure::PackExhausted) if results.is_empty() => return Ok((results, false)),
                Err(Failure::PackExhausted) => {
                    return self.fail(Code::InvalidTemplate, at, "these packs differ in length");
                }
                Err(failure @ Failure::Error(..)) if length.is_none() && results.is_empty() => {
                    return self.unless_packs_are_empty(failure, at).map(|()| (results, false));
                }
                result => results.push(result?),
            }
            match length {
                Some(length) if results.len() < length => {}
                Some(_) => return Ok((results, is_open)),
                // A pattern gave up before it came to the pack.
                None => return Ok((results, true)),
            }
        }
    }

    /// A pattern has failed before it came to its pack. That is no error if the pack is empty,
    /// as then the pattern is never instantiated ([temp.variadic]).
    fn unless_packs_are_empty(&self, failure: Failure, pattern: TokenRange) -> Checked<()> {
        let words = &self.tokens.all[pattern.start as usize..pattern.end as usize];
        let lengths = words.iter().filter_map(|word| {
            let mut scopes = self.enclosing_scopes(self.frame.scope);
            match &scopes.find_map(|scope| self.bindings(scope, word.text).last())?.entity {
                Entity::Pack { elements, .. } => Some(elements.len()),
                _ => None,
            }
        });
        match (lengths.clone().min(), lengths.max()) {
            (_, Some(0)) => Ok(()),
            (Some(0), _) => Err(failure
                .because(Cause::Unknown)
                .help("if this is expanded over an empty pack, test for that with `if constexpr`")),
            _ => Err(failure),
        }
    }

    pub fn pack_element(
        &mut self,
        elements: &[Entity],
        is_open: bool,
        part: &ast::NamePart,
    ) -> Checked<Entity> {
        let Some(expansion) = self.frame.expansions.last_mut() else {
            return self.fail(
                Code::InvalidTemplate,
                part.at,
                format!("the pack `{}` must be expanded with `...`", part.text),
            );
        };
        expansion.length = expansion.length.max(Some(elements.len()));
        expansion.is_open |= is_open;
        elements
            .get(if is_open { 0 } else { expansion.index })
            .cloned()
            .ok_or(Failure::PackExhausted)
    }
}
