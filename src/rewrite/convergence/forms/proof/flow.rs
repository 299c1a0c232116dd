//! Threads that run together, those that wait for them further on, and where they join.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bits::Extent;
use super::collectives::Missed;
use super::values::{Number, Numbers, Time, Value, Variable};
use crate::source::Span;

/// What is known of some threads at one place.
#[derive(Clone, Default)]
pub struct State {
    pub variables: FxHashMap<Variable, Rc<Value>>,
    /// What they bring to the end of a function or of a conditional expression.
    pub result: Option<Value>,
    /// Conditions that hold in all of them.
    pub conditions: Vec<Number>,
    pub missed: Vec<Missed>,
}

impl State {
    /// Keeps the threads in which a condition holds.
    pub fn assume(&mut self, condition: Number) {
        self.missed.retain(|missed| !missed.conditions.contains(&condition.negation()));
        self.conditions.push(condition);
    }

    /// Says whether that adds anything.
    pub fn miss(&mut self, missed: &Missed) -> bool {
        let Some(known) = self.missed.iter_mut().find(|known| known.is_like(missed)) else {
            self.missed.push(missed.clone());
            return true;
        };
        known.join(missed)
    }

    /// The variables of only one side are out of scope, or not yet set on the other.
    fn join(&mut self, other: Self, extent: Extent, numbers: &mut Numbers) {
        for (variable, value) in other.variables {
            match self.variables.entry(variable) {
                Entry::Vacant(entry) => _ = entry.insert(value),
                Entry::Occupied(entry) if Rc::ptr_eq(entry.get(), &value) => {}
                Entry::Occupied(mut entry) => {
                    entry.insert(entry.get().join(&value, extent, numbers).into());
                }
            }
        }
        self.result = match (self.result.take(), other.result) {
            (Some(own), Some(others)) => Some(own.join(&others, extent, numbers)),
            (own, others) => own.or(others),
        };
        self.conditions.retain(|condition| other.conditions.contains(condition));
        other.missed.iter().for_each(|missed| _ = self.miss(missed));
    }

    /// At a loop's head, takes in the state after an iteration. Says whether that adds anything.
    pub fn widen(&mut self, next: &Self, start: Time, numbers: &mut Numbers) -> bool {
        let mut has_grown = false;
        for (variable, value) in &mut self.variables {
            if let Some(next) = next.variables.get(variable).filter(|it| !Rc::ptr_eq(it, value)) {
                has_grown |= Rc::make_mut(value).widen(next, start, numbers);
            }
        }
        next.missed.iter().fold(has_grown, |grown, missed| self.miss(missed) | grown)
    }
}

/// Joins the threads of two states, of which either may have none.
pub fn join(into: &mut Option<State>, other: Option<State>, extent: Extent, numbers: &mut Numbers) {
    match (into.as_mut(), other) {
        (Some(state), Some(other)) => state.join(other, extent, numbers),
        (None, other) => *into = other,
        (_, None) => {}
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump<'m> {
    /// To the other side of a branch, to its end, or to a case.
    Branch,
    Break,
    Continue,
    Label(&'m str),
    Return,
}

/// How some threads parted from those that run.
#[derive(Clone)]
pub struct Departure {
    /// Runs of this extent went as a whole, or stayed.
    pub extent: Extent,
    pub time: Time,
    /// What held in those that went.
    pub conditions: Vec<Number>,
    /// The condition that parted them.
    pub cause: Span,
}

/// A place further on, and the threads that wait there.
pub struct Target<'m> {
    pub jump: Jump<'m>,
    pub waiting: Option<State>,
    /// Those in which only some threads of the block may have gone.
    pub departures: Vec<Departure>,
    /// For the end of a loop, when that began.
    pub loop_start: Option<Time>,
}

impl<'m> Target<'m> {
    pub fn new(jump: Jump<'m>) -> Self {
        Self { jump, waiting: None, departures: Vec::new(), loop_start: None }
    }

    pub fn extent(&self) -> Extent {
        self.departures.iter().map(|it| it.extent).min().unwrap_or(Extent::BLOCK)
    }

    pub fn add(
        &mut self,
        state: Option<State>,
        extent: Extent,
        cause: Span,
        numbers: &mut Numbers,
    ) {
        let Some(state) = state else { return };
        if extent < Extent::BLOCK {
            let conditions = state.conditions.clone();
            self.departures.push(Departure { extent, time: numbers.now(), conditions, cause });
        }
        let extent = self.extent();
        join(&mut self.waiting, Some(state), extent, numbers);
    }
}
