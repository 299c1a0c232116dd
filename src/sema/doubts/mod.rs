//! Not knowing, as opposed to an error: it spreads to every choice that it could have changed.
//!
//! A question with a plain answer, such as whether one type converts to another, may have to do
//! without something that we cannot read. It then leaves a doubt, and the nearest
//! [`Checker::without_doubt`] turns that into a failure.

pub mod library_classes;
pub mod overloads;
mod unread_headers;

use crate::sema::prelude::*;

/// Something that an answer since the last [`Checker::without_doubt`] had to do without.
#[derive(Default)]
pub struct Doubt(Option<Failure>);

impl<'a> Checker<'a> {
    /// The result of `work`, unless it had to do without something.
    pub fn without_doubt<T>(&mut self, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let outer = self.frame.doubt.0.take();
        let result = work(self);
        match (std::mem::replace(&mut self.frame.doubt.0, outer), result) {
            (_, Err(failure @ (Failure::Dependent | Failure::PackExhausted))) => Err(failure),
            (Some(doubt), _) => Err(doubt),
            (None, result) => result,
        }
    }

    /// Drops an error, but leaves a doubt if it only shows that we cannot tell.
    pub fn or_doubt<T>(&mut self, result: Checked<T>) -> Option<T> {
        result
            .map_err(|failure| {
                if failure.is_unknown() {
                    self.frame.doubt.0.get_or_insert(failure);
                }
            })
            .ok()
    }

    /// Declares a class's members and bases, and says whether it could.
    pub fn has_members(&mut self, class: ClassId) -> bool {
        let result = self.declare_members(class);
        let info = &self.classes[class];
        // What stands for a type that is no class has neither.
        (info.syntax.is_some() || info.instance.is_some()) && self.or_doubt(result).is_some()
            || matches!(self.classes[class].members_state, Lazy::Done(Ok(())) | Lazy::Busy)
    }
}
