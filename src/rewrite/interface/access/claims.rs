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
    /// It is atomic or volatile.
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
    has_fence: bool,
}

impl Claims {
    pub(super) fn note_write(&mut self, place: &Value, claim: Option<Claim>, is_strong: bool) {
        for memory in place.open_memory() {
            self.writes.entry(memory).or_default().insert(Write {
                fields: place.fields(),
                claim,
                is_strong,
            });
        }
    }

    pub(super) fn note_fence(&mut self) {
        self.has_fence = true;
    }

    /// What is written before a barrier, and before any claim, only sets a table up.
    pub(super) fn note_barrier(&mut self) {
        self.writes.retain(|_, writes| writes.iter().any(|write| write.claim.is_some()));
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
        if self.writes.contains_key(&memory) { Change::Maybe } else { self.through_alias(memory) }
    }

    /// A plain write with no fence would race with the loop, so it is to other memory.
    fn through_alias(&self, memory: Memory) -> Change {
        let Memory::Persistent(own) = memory else { return Change::No };
        let mut change = Change::No;
        for (&other, writes) in &self.writes {
            let Memory::Persistent(other) = other else { continue };
            if other == own || !self.has_fence && !writes.iter().any(|write| write.is_strong) {
                continue;
            }
            match (own, other) {
                (Source::Loaded, _) | (_, Source::Loaded) => return Change::Maybe,
                (Source::Variable(_), Source::Variable(_)) => {}
                _ => change = Change::IfAliased,
            }
        }
        change
    }
}
