//! Which variables the host cannot know of. Host code is never parsed, so this goes by tokens: in a
//! whole program, the host can write a variable only if something outside device code spells its name.
//! That includes text that only the host's pass may see: skipped groups, and macros' definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lex::TokenKind;
use crate::lower::Lowerer;
use crate::outline::{Declaration, DeclarationKind, ExecutionSpace, Outline};

impl Lowerer<'_> {
    pub fn mark_unknown_to_host(&mut self, outline: &Outline) {
        if self.objects.globals().is_empty() {
            return;
        }
        let names =
            self.objects.globals().keys().map(|&id| self.program.globals[id].naming.name.as_str());
        let mut spelled: FxHashMap<&str, Vec<u32>> = names.map(|name| (name, Vec::new())).collect();
        let (mut walk, mut has_main) = (outline.walk(self.tokens.user.indices()), false);
        let mut device_lambda = None;
        while let Some(index) = walk.next() {
            let Declaration { ref head, kind, .. } = *walk.declaration();
            if let DeclarationKind::Function { body } = kind {
                has_main |=
                    (outline.text(index), outline.text(index + 1)) == ("main", "(") && index < body;
                if index == body && is_device_only(outline.keywords(head.clone()).execution_space())
                {
                    walk.skip_group();
                }
            }
            if let Some(lambda) = outline.extended_lambda(index) {
                device_lambda = is_device_only(lambda.space).then_some(lambda.body);
            } else if device_lambda == Some(index) {
                walk.skip_group();
            }
            if matches!(outline.kind(index), TokenKind::Identifier | TokenKind::String) {
                for word in words(outline.text(index)) {
                    spelled.get_mut(word).into_iter().for_each(|places| places.push(index as u32));
                }
            }
        }
        let set_aside: FxHashSet<_> =
            self.tokens.set_aside.iter().copied().flat_map(words).collect();
        for (&id, &lowered) in self.objects.globals() {
            let global = &self.program.globals[id];
            let is_own = |place: &u32| (global.at.start..global.at.end).contains(place);
            // A second mention in its own declaration may hand its address to a neighbour.
            let places = &spelled[global.naming.name.as_str()];
            let is_unknown = has_main
                && !self.tokens.has_skipped_include
                && !set_aside.contains(global.naming.name.as_str())
                && places.len() <= 1
                && places.iter().all(is_own)
                && !self.is_library(global.at);
            let lowered = &mut self.module.globals[lowered];
            lowered.is_unknown_to_host = is_unknown;
            lowered.origin.is_named_by_host = !places.iter().all(is_own);
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c != '_' && !c.is_alphanumeric())
}

fn is_device_only(space: ExecutionSpace) -> bool {
    matches!(space, ExecutionSpace::Device | ExecutionSpace::Global)
}
