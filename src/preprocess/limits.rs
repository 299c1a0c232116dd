//! Bounds, far above real code, that keep time, memory and the stack in hand.

use super::Preprocessor;
use crate::diagnostics::{Code, Problem};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Limit {
    Bytes,
    Tokens,
    Steps,
    IncludeDepth,
    Nesting,
    Problems,
}

impl Limit {
    pub const fn value(self) -> usize {
        match self {
            Self::Bytes => 64 << 20,
            Self::Tokens => 5_000_000,
            Self::Steps => 16_000_000,
            Self::IncludeDepth => 200,
            Self::Nesting => 1000,
            Self::Problems => 1000,
        }
    }

    fn unit(self) -> &'static str {
        match self {
            Self::Bytes => "bytes of source",
            Self::Tokens => "tokens",
            Self::Steps => "steps of macro expansion and inclusion",
            Self::IncludeDepth => "nested includes",
            Self::Nesting => "levels of nesting in the preprocessor",
            Self::Problems => "errors",
        }
    }
}

/// How much has been used.
#[derive(Default)]
pub struct Budget {
    pub scanned_tokens: usize,
    steps: usize,
    nesting: usize,
}

impl Preprocessor<'_, '_> {
    pub(super) fn exceed(&mut self, limit: Limit, span: Span) {
        let message = format!("more than {} {}, which is the limit", limit.value(), limit.unit());
        self.stop(Problem::new(Code::LimitExceeded, span, message));
    }

    /// Counts work that the size of the files does not bound. A step is about one token.
    pub(super) fn spend(&mut self, steps: usize, span: Span) {
        self.budget.steps += steps;
        if self.budget.steps > Limit::Steps.value() {
            self.exceed(Limit::Steps, span);
        }
    }

    /// Runs a step of a recursion, unless it is too deep.
    pub(super) fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.budget.nesting == Limit::Nesting.value() {
            self.exceed(Limit::Nesting, span);
            return None;
        }
        self.budget.nesting += 1;
        let result = step(self);
        self.budget.nesting -= 1;
        Some(result)
    }
}
