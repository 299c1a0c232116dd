//! What the source means: names, types, overloads, templates and constants.
//!
//! Checking is lazy. One pass enters the names at namespace scope; a type, signature, initialiser
//! or body is looked at only when a kernel needs it, so host code never has to make sense. A
//! template is instantiated by checking its syntax again in a scope that binds its parameters.
//!
//! A label such as [over.ics.rank] is that of a clause of the C++ standard.

#![allow(rustdoc::broken_intra_doc_links, reason = "the standard's labels look like links")]

pub mod checked;
mod checker;
mod classes;
pub mod constant;
mod cuda;
mod declarations;
mod doubts;
mod expressions;
mod failure;
mod host;
mod limits;
mod names;
mod overloads;
mod statements;
mod templates;

use bumpalo::Bump;
use checked::program;

use crate::diagnostics::Problem;
use crate::outline::Outline;
use crate::preprocess::Tokens;
use crate::settings::Settings;
use crate::syntax::Parser;
#[cfg(feature = "cli")]
pub use cuda::requests::{Layouts, Part};

/// What every part of the checker uses.
mod prelude {
    pub use std::rc::Rc;

    pub use super::checked::program::*;
    pub use super::checked::tree::*;
    pub use super::checked::types::*;
    pub use super::checker::{Checker, Lazy};
    pub use super::declarations::functions::FunctionDeclId;
    pub use super::declarations::typedefs::TypedefId;
    pub use super::declarations::variables::VariableId;
    pub use super::expressions::Operand;
    pub use super::failure::{Cause, Checked, Failure};
    pub use super::names::scopes::{Entity, ScopeId, ScopeKind, Scopes};
    pub use super::templates::TemplateId;
    pub use super::templates::arguments::TemplateArgument;
    pub use crate::diagnostics::Code;
    pub use crate::preprocess::TokenRange;
    pub use crate::syntax::ast::{self, Keywords};
}

/// Checks the chosen kernels and all they reach. Those that reach an error are left out of the
/// program's roots, each with a `KernelSkipped` problem if the settings say to keep going.
/// The parser's outline comes with the program, for those who read what was not parsed.
pub fn check<'a>(
    arena: &'a Bump,
    tokens: &'a Tokens<'a>,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) -> (program::CheckedProgram, Outline<'a>) {
    let (parser, mut unit) = match Parser::new(arena, tokens) {
        Ok(parsed) => parsed,
        Err(errors) => {
            problems.extend(errors);
            return (program::CheckedProgram::default(), Outline::unpaired(&tokens.all));
        }
    };
    let mut checker =
        checker::Checker::new(arena, tokens, parser, std::mem::take(&mut unit.problems), settings);
    checker.declare_all(unit.declarations);
    checker.check_file_assertions();
    let roots = checker.choose_roots(unit.declarations, settings);
    checker.collect_device_variables();
    if settings.is_whole_program {
        checker.reach_for_host(roots, settings);
    } else {
        checker.reach(roots, &[], settings);
    }
    problems.append(&mut checker.problems);
    (checker.program, checker.parser.into_outline())
}
