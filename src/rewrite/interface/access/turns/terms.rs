//! Values by how they were made, so that equal ones are known to be equal, and what one path knows.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BinaryOp, LocalId};

pub type TermId = usize;

/// A place is the term of its address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Term {
    Integer(i128),
    Unknown(usize),
    /// The place of a variable in one call.
    Local(usize, LocalId),
    /// The place of a field.
    Field(TermId, usize),
    /// The value of a field.
    Member(TermId, usize),
    /// A struct with a new value in one field.
    With(TermId, usize, TermId),
    /// A number, cut to so many bytes.
    Narrowed(TermId, u64),
    Not(TermId),
    Binary(BinaryOp, TermId, TermId),
}

#[derive(Default)]
pub struct Terms {
    /// With each, whether it may depend on what other threads do.
    all: Vec<(Term, bool)>,
    ids: FxHashMap<Term, TermId>,
}

/// What holds on some paths.
#[derive(Clone, Default)]
pub struct Path {
    pub memory: FxHashMap<TermId, TermId>,
    truths: FxHashMap<TermId, bool>,
    /// The places that have been given a new value, whatever other threads did.
    pub moved: FxHashSet<TermId>,
}

impl Path {
    pub fn join(mut self, other: Self) -> Self {
        self.memory.retain(|place, value| other.memory.get(place) == Some(value));
        self.truths.retain(|term, truth| other.truths.get(term) == Some(truth));
        self.moved.retain(|place| other.moved.contains(place));
        self
    }
}

impl Terms {
    pub fn get(&self, id: TermId) -> Term {
        self.all[id].0
    }

    pub fn is_found(&self, id: TermId) -> bool {
        self.all[id].1
    }

    pub fn unknown(&mut self, is_found: bool) -> TermId {
        self.all.push((Term::Unknown(self.all.len()), is_found));
        self.all.len() - 1
    }

    pub fn of(&mut self, term: Term) -> TermId {
        let is_found = match term {
            Term::Binary(BinaryOp::Equal, a, b) if a == b => return self.of(Term::Integer(1)),
            Term::Member(a, _) | Term::Narrowed(a, _) | Term::Not(a) => self.is_found(a),
            Term::With(a, _, b) | Term::Binary(_, a, b) => self.is_found(a) || self.is_found(b),
            _ => false,
        };
        *self.ids.entry(term).or_insert_with(|| {
            self.all.push((term, is_found));
            self.all.len() - 1
        })
    }

    /// `!=` and `||` are written with `==` and `&&`.
    pub fn binary(&mut self, operator: BinaryOp, a: TermId, b: TermId) -> TermId {
        let term = match operator {
            BinaryOp::Equal if self.get(b) == Term::Integer(0) => Term::Not(a),
            BinaryOp::Equal => Term::Binary(operator, a.min(b), a.max(b)),
            BinaryOp::NotEqual => Term::Not(self.binary(BinaryOp::Equal, a, b)),
            BinaryOp::Or => {
                let (a, b) = (self.of(Term::Not(a)), self.of(Term::Not(b)));
                Term::Not(self.binary(BinaryOp::And, a, b))
            }
            _ => Term::Binary(operator, a, b),
        };
        self.of(term)
    }

    pub fn member(&mut self, whole: TermId, index: usize) -> TermId {
        match self.get(whole) {
            Term::With(_, set, value) if set == index => value,
            _ => self.of(Term::Member(whole, index)),
        }
    }

    pub fn truth(&self, path: &Path, id: TermId) -> Option<bool> {
        path.truths.get(&id).copied().or_else(|| match self.get(id) {
            Term::Integer(value) => Some(value != 0),
            Term::Not(operand) => self.truth(path, operand).map(|truth| !truth),
            Term::Binary(BinaryOp::And, a, b) => match (self.truth(path, a), self.truth(path, b)) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (a, b) => a.and(b),
            },
            _ => None,
        })
    }

    /// The path on which a condition has this truth, if it can have.
    pub fn assume(&self, mut path: Path, id: TermId, truth: bool) -> Option<Path> {
        match (self.truth(&path, id), self.get(id)) {
            (Some(known), _) => (known == truth).then_some(path),
            (_, Term::Not(operand)) => self.assume(path, operand, !truth),
            (_, Term::Binary(BinaryOp::And, a, b)) if truth => {
                self.assume(self.assume(path, a, true)?, b, true)
            }
            _ => {
                path.truths.insert(id, truth);
                Some(path)
            }
        }
    }
}
