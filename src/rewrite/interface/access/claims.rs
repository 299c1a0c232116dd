//! Which memory may change while a loop goes from place to place in it: slots that an atomic update
//! has taken, or the links of a list.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use super::facts::{Memory, Value};
use crate::ir::{NodeId, StructId};
use crate::source::Span;

/// An atomic update in the user's code, and its loop.
pub type Claim = (Span, Option<NodeId>);

#[derive(PartialEq, Eq, Hash)]
struct Write {
    /// The fields that it lies in, by their offsets.
    fields: Vec<(StructId, u64)>,
    claim: Option<Claim>,
    /// It is atomic or volatile, or the kernel has a fence. Any other would race with a loop.
    is_strong: bool,
}

impl Write {
    fn may_undo(&self, claim: &Self) -> bool {
        let is_apart = |field: &(StructId, u64)| {
            let mut others = claim.fields.iter().filter(|other| other.0 == field.0).peekable();
            others.peek().is_some() && others.all(|other| !self.fields.contains(other))
        };
        self.claim != claim.claim && !self.fields.iter().any(is_apart)
    }
}

/// Whether a kernel may change some memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    No,
    /// Only if two of its pointers lead into one buffer.
    IfAliased,
    Maybe,
}

#[derive(Default)]
pub struct Claims {
    writes: FxHashMap<Memory, FxHashSet<Write>>,
    /// Also by writes that only set it up.
    written: FxHashSet<Memory>,
    has_fence: bool,
}

impl Claims {
    pub(super) fn note_write(&mut self, place: &Value, claim: Option<Claim>, is_strong: bool) {
        let is_strong = is_strong || self.has_fence;
        for memory in place.open_memory() {
            self.written.insert(memory);
            self.writes.entry(memory).or_default().insert(Write {
                fields: place.fields(),
                claim,
                is_strong,
            });
        }
    }

    pub(super) fn begin_visit(&mut self) {
        *self = Self { has_fence: self.has_fence, ..Self::default() };
    }

    pub(super) fn note_fence(&mut self) {
        self.has_fence = true;
    }

    /// What is plainly written before a barrier, and before any claim, only sets a table up.
    pub(super) fn note_barrier(&mut self) {
        self.writes.retain(|_, writes| writes.iter().any(|write| write.is_strong));
    }

    pub(super) fn undoing(&self, memory: Memory) -> Change {
        let writes = || self.writes.get(&memory).into_iter().flatten();
        let mut claims = writes().filter(|write| write.claim.is_some());
        match claims.any(|claim| writes().any(|write| write.may_undo(claim))) {
            true => Change::Maybe,
            false => self.through_alias(memory),
        }
    }

    pub(super) fn changing(&self, memory: Memory) -> Change {
        if self.written.contains(&memory) { Change::Maybe } else { self.through_alias(memory) }
    }

    fn through_alias(&self, memory: Memory) -> Change {
        let sources = self.possible_aliases(memory);
        match sources.is_empty() {
            true => Change::No,
            false if sources.contains(&Source::Loaded) => Change::Maybe,
            false => Change::IfAliased,
        }
    }

    /// This memory and all other through which a strong write might change it, if there is any.
    pub(super) fn possible_aliases(&self, memory: Memory) -> Vec<Source> {
        let Memory::Persistent(own) = memory else { return Vec::new() };
        let written = self.writes.iter().filter(|(_, all)| all.iter().any(|write| write.is_strong));
        let others = written.filter_map(|(&other, _)| match (own, other) {
            (Source::Variable(_), Memory::Persistent(Source::Variable(_))) => None,
            (_, Memory::Persistent(other)) => (other != own).then_some(other),
            _ => None,
        });
        others.flat_map(|other| [own, other]).collect()
    }
}
