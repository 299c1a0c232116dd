//! Which memory has slots that, once an atomic update in a loop has taken them, may change again.

use rustc_hash::{FxHashMap, FxHashSet};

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

#[derive(Default)]
pub struct Claims(FxHashMap<Memory, FxHashSet<Write>>);

impl Claims {
    pub(super) fn note_write(&mut self, place: &Value, claim: Option<Claim>) {
        for memory in place.open_memory() {
            self.0.entry(memory).or_default().insert(Write { fields: place.fields(), claim });
        }
    }

    /// What is written before a barrier, and before any claim, only sets a table up.
    pub(super) fn note_barrier(&mut self) {
        self.0.retain(|_, writes| writes.iter().any(|write| write.claim.is_some()));
    }

    pub(super) fn may_be_undone(&self, memory: Memory) -> bool {
        let writes = || self.0.get(&memory).into_iter().flatten();
        let mut claims = writes().filter(|write| write.claim.is_some());
        claims.any(|claim| writes().any(|write| write.may_undo(claim)))
    }
}
