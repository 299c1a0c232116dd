//! What CUDA adds to C++: execution spaces, and launches.

use std::ops::Range;

use super::{Keywords, Outline, Word};

/// Where a function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionSpace {
    Host,
    Device,
    HostDevice,
    /// A kernel.
    Global,
}

/// A lambda that names its execution space.
pub struct ExtendedLambda {
    pub space: ExecutionSpace,
    /// The brace that opens its body.
    pub body: usize,
}

impl Keywords {
    pub fn execution_space(self) -> ExecutionSpace {
        match (self.has(Self::GLOBAL), self.has(Self::DEVICE), self.has(Self::HOST)) {
            (true, ..) => ExecutionSpace::Global,
            (_, true, true) => ExecutionSpace::HostDevice,
            (_, true, false) => ExecutionSpace::Device,
            (_, false, _) => ExecutionSpace::Host,
        }
    }
}

impl Outline<'_> {
    /// The specifiers and qualifiers in `range` that are outside brackets.
    pub fn keywords(&self, range: Range<usize>) -> Keywords {
        self.outermost(range).fold(Keywords::default(), |all, index| match self.word(index) {
            Word::Specifier(keyword) => all | keyword,
            _ => all,
        })
    }

    /// The lambda whose captures end just before `index`, if that is one of CUDA's qualifiers.
    pub fn extended_lambda(&self, index: usize) -> Option<ExtendedLambda> {
        let is_qualifier = |&index: &usize| self.word(index).is(Keywords::CUDA);
        let bracket = index.checked_sub(1).filter(|&it| self.text(it) == "]")?;
        // An attribute ends in a bracket too.
        if self.text(self.partner(bracket) + 1) == "[" || !is_qualifier(&index) {
            return None;
        }
        // So does an array's declarator, before its initializer.
        let end = (index..).find(|it| !is_qualifier(it)).filter(|&it| self.text(it) != "=")?;
        let space = self.keywords(index..end).execution_space();
        Some(ExtendedLambda { space, body: self.find(end, "{")? })
    }

    /// The index of the `(` after the `<<<…>>>` at `start`, if there is one.
    pub fn after_configuration(&self, start: usize) -> Option<usize> {
        if (self.text(start), self.text(start + 1)) != ("<<", "<")
            || self.before(start) == "operator"
        {
            return None;
        }
        let mut angles = 0;
        for index in self.outermost(start + 2..self.tokens.len()) {
            match self.text(index) {
                "(" if angles >= 3 => return Some(index),
                ";" | ")" | "}" => return None,
                text @ (">" | ">>") => angles += text.len(),
                _ => angles = 0,
            }
        }
        None
    }
}
