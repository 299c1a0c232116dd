//! Finds which tokens each object-like macro became, so that the output can keep its name.
//!
//! A token's span leads to the expansions around it, so a use is a run of tokens that share one.
//! A macro whose tokens do not stay together as one run is recorded as consumed instead.

use super::{MacroUse, Preprocessor, TokenRange};
use crate::source::{Expansion, Span};

/// How many macros that are defined by way of each other keep their names.
const DEEPEST_USE: usize = 64;

impl<'a> Preprocessor<'a, '_> {
    /// The expansions of object-like macros around `span`, the innermost first, with their numbers.
    fn object_likes(&self, span: Span) -> impl Iterator<Item = (u32, &Expansion)> {
        let around = |span| {
            let number = self.sources.object_like(span);
            Some((number, self.sources.expansion(number)?))
        };
        std::iter::successors(around(span), move |(_, expansion)| around(expansion.call))
    }

    /// Marks as consumed the object-like macros around one of the spans and not the other.
    pub(super) fn consume_unshared(&mut self, one: Span, other: Span) {
        let mut numbers = [one, other].map(|span| self.sources.object_like(span));
        let mut steps = 0;
        while numbers[0] != numbers[1] {
            // An expansion has a greater number than those around it.
            let inner = usize::from(numbers[1] > numbers[0]);
            let Some(&expansion) = self.sources.expansion(numbers[inner]) else { break };
            self.consumed.insert(expansion.definition);
            numbers[inner] = self.sources.object_like(expansion.call);
            steps += 1;
        }
        self.spend(steps, one);
    }

    /// Two copies of an argument side by side would pass for one use of a macro in it.
    pub(super) fn keep_copies_apart(&mut self, before: Span, first: Span, call: Span) {
        let (before_use, call_use) =
            (self.sources.object_like(before), self.sources.object_like(call));
        if before_use != call_use && self.sources.object_like(first) != call_use {
            self.consume_unshared(first, call);
        }
    }

    pub(super) fn macro_uses(&mut self) -> Vec<MacroUse<'a>> {
        let mut uses: Vec<MacroUse> = Vec::new();
        // The runs that the last token is in, the outermost first: each expansion and its use.
        let mut open: Vec<(u32, usize)> = Vec::new();
        let mut too_deep = Vec::new();
        for (token, index) in self.output.all.iter().zip(0..) {
            if self.sources.object_like(token.span) != open.last().map_or(0, |run| run.0) {
                let mut around: Vec<_> =
                    self.object_likes(token.span).take(DEEPEST_USE + 1).collect();
                if around.len() > DEEPEST_USE || uses.len() > self.output.all.len() * 2 + 1000 {
                    too_deep.push(token.span);
                    around.clear();
                }
                around.reverse();
                let shared = open.iter().zip(&around).take_while(|(run, it)| run.0 == it.0).count();
                for (_, closed) in open.drain(shared..) {
                    uses[closed].range.end = index;
                }
                for &(number, &Expansion { definition, .. }) in &around[shared..] {
                    open.push((number, uses.len()));
                    uses.push(MacroUse {
                        name: self.macro_names.get(&definition).copied().unwrap_or_default(),
                        definition,
                        range: TokenRange { start: index, end: self.position() },
                        is_library: self.sources.is_library(definition),
                    });
                }
            }
        }
        too_deep.dedup_by_key(|span| span.expansion);
        for span in too_deep {
            if !self.is_stopped {
                self.consume_unshared(span, Span::default());
            }
        }
        uses
    }
}
