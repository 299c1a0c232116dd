//! How checking fails: errors, refusals, and the failures that only steer a substitution.

use super::prelude::*;
use crate::diagnostics::Problem;

pub type Checked<T> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    Error(Rc<Problem>, TokenRange, Cause),
    /// It follows from an error that has been recorded.
    Silent,
    /// A pattern for deduction needs a template parameter's value.
    Dependent,
    /// A pack that is being expanded has no more elements.
    PackExhausted,
}

/// What an error says about the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// C++ forbids it. In a substitution, that rules the template out.
    Invalid,
    /// It may well be valid, and we cannot tell what it means. No choice may rest on it.
    Unknown,
}

impl Failure {
    pub fn new(problem: Problem, at: TokenRange) -> Self {
        let cause = match problem.code {
            Code::Unsupported
            | Code::Undeclared
            | Code::Syntax
            | Code::InvalidToken
            | Code::LimitExceeded => Cause::Unknown,
            _ => Cause::Invalid,
        };
        Self::Error(Rc::new(problem), at, cause)
    }

    pub fn amend(self, change: impl FnOnce(Problem) -> Problem) -> Self {
        match self {
            Self::Error(problem, at, cause) => {
                Self::Error(Rc::new(change(Rc::unwrap_or_clone(problem))), at, cause)
            }
            other => other,
        }
    }

    pub fn because(self, cause: Cause) -> Self {
        match self {
            Self::Error(problem, at, _) => Self::Error(problem, at, cause),
            other => other,
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Error(.., Cause::Unknown))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.amend(|problem| problem.help(help))
    }

    pub fn is_refusal(&self) -> bool {
        self.code() == Some(Code::Unsupported)
    }

    pub fn code(&self) -> Option<Code> {
        if let Self::Error(problem, ..) = self { Some(problem.code) } else { None }
    }
}

impl<'a> Checker<'a> {
    pub fn error(&self, code: Code, at: TokenRange, message: impl Into<String>) -> Failure {
        Failure::new(Problem::new(code, self.tokens.span(at), message), at)
    }

    pub fn fail<T>(&self, code: Code, at: TokenRange, message: impl Into<String>) -> Checked<T> {
        Err(self.error(code, at, message))
    }

    /// Refuses valid CUDA that has no translation.
    pub fn refuse<T>(&self, at: TokenRange, what: &str, way_round: &str) -> Checked<T> {
        Err(self.refusal(at, what, way_round))
    }

    pub fn refusal(&self, at: TokenRange, what: &str, way_round: &str) -> Failure {
        self.error(Code::Unsupported, at, format!("{what} cannot be translated")).help(way_round)
    }

    /// Adds a place that led to a failure. A failure inside the library moves to the user's place.
    pub fn noted(&self, failure: Failure, at: TokenRange, note: impl Into<String>) -> Failure {
        match failure {
            Failure::Error(problem, place, cause)
                if self.is_library(place) && !self.is_library(at) =>
            {
                let moved = Problem { span: self.tokens.span(at), ..Rc::unwrap_or_clone(problem) };
                Failure::Error(Rc::new(moved), at, cause)
            }
            _ => failure.amend(|problem| problem.note(self.tokens.span(at), note)),
        }
    }

    pub fn report(&mut self, failure: &Failure) {
        if let Failure::Error(problem, ..) = failure {
            self.problems.push((**problem).clone());
        }
    }
}
