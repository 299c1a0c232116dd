//! Turns problems into diagnostics: spans become the places where a user would look.

use rustc_hash::FxHashSet;

use super::render::render;
use super::{Code, Diagnostic, Location, Note, Problem, Severity};
use crate::source::{SourceMap, Span};

const MOST_ERRORS: usize = 1000;

/// How many macros, and how many includes, one message names.
const LONGEST_CHAIN: usize = 8;

/// The problems in the order of the translation unit, each once.
pub fn resolve(sources: &SourceMap, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
    // Any other error may be why there is no kernel.
    let is_about_kernels = |it: &Problem| matches!(it.code, Code::NoKernel | Code::NoKernelFound);
    if problems.iter().any(|it| !it.code.is_warning() && !is_about_kernels(it)) {
        problems.retain(|it| !is_about_kernels(it));
    }
    let mut placed: Vec<_> = problems.into_iter().map(|it| (anchor(sources, &it), it)).collect();
    placed.sort_by_cached_key(|(anchor, problem)| {
        let place = sources.outermost(*anchor);
        let mut path: Vec<_> = includers(sources, place).map(|span| span.start).collect();
        path.reverse();
        path.push(place.start);
        (problem.code == Code::KernelSkipped, path)
    });
    let mut seen = FxHashSet::default();
    placed.retain(|(anchor, problem)| {
        seen.insert((sources.outermost(*anchor).start, problem.code, problem.message.clone()))
    });
    let mut errors = 0;
    placed.retain_mut(|(_, problem)| {
        if problem.code.is_warning() || problem.code == Code::KernelSkipped {
            return true;
        }
        errors += 1;
        if errors == MOST_ERRORS + 1 {
            let message = format!("more than {MOST_ERRORS} errors, which is the limit");
            *problem = Problem::new(Code::LimitExceeded, problem.span, message);
        }
        errors <= MOST_ERRORS + 1
    });
    placed.into_iter().map(|(anchor, problem)| diagnostic(sources, anchor, problem)).collect()
}

impl Diagnostic {
    /// A diagnostic about no place in the source.
    pub(crate) fn general(code: Code, message: impl Into<String>) -> Self {
        let nowhere = Span::default();
        diagnostic(&SourceMap::default(), nowhere, Problem::new(code, nowhere, message))
    }

    /// Makes one that has no place say which of several inputs it is about.
    #[cfg(feature = "cli")]
    pub(crate) fn attribute_to(&mut self, input: &std::path::Path) {
        if self.location.is_none() {
            self.message = format!("{}: {}", input.display(), self.message);
            [self.rendered, self.coloured] =
                render(&SourceMap::default(), self, Span::default(), &[]);
        }
    }
}

/// The problem's own span; or, if that is in the library, the first in the user's code that led there.
fn anchor(sources: &SourceMap, problem: &Problem) -> Span {
    let is_users = |span: &Span| {
        let place = sources.outermost(*span);
        sources.file(place).is_some() && !sources.is_library(place)
    };
    let mut spans = std::iter::once(problem.span).chain(problem.notes.iter().map(|note| note.0));
    spans.find(is_users).unwrap_or(problem.span)
}

/// The `#include`s that lead to `span`, the innermost first.
fn includers(sources: &SourceMap, span: Span) -> impl Iterator<Item = Span> {
    let includer = |span: &Span| {
        let from = sources.outermost(sources.file(*span)?.included_from);
        (from != Span::default() && !sources.is_library(from)).then_some(from)
    };
    std::iter::successors(includer(&span), includer)
}

fn diagnostic(sources: &SourceMap, anchor: Span, problem: Problem) -> Diagnostic {
    let Problem { code, message, help, notes, .. } = problem;
    let place = sources.outermost(anchor);
    let mut labels = Vec::new();
    let mut span = anchor;
    while let Some(expansion) = sources.expansion(span.expansion) {
        if !sources.is_library(span) && labels.len() < LONGEST_CHAIN {
            labels.push((span, format!("in the macro `{}`", sources.text(expansion.definition))));
        }
        span = expansion.call;
    }
    labels.extend(notes.into_iter().map(|(span, note)| (sources.outermost(span), note)));
    let includes = includers(sources, place).take(LONGEST_CHAIN);
    labels.extend(includes.map(|span| (span, "included from here".to_owned())));

    let note = |(span, message): &(Span, String)| Note {
        message: message.clone(),
        location: location(sources, *span),
    };
    let mut diagnostic = Diagnostic {
        severity: if code.is_warning() { Severity::Warning } else { Severity::Error },
        code: code.name(),
        message,
        location: location(sources, place),
        notes: labels.iter().map(note).collect(),
        help: help.unwrap_or_else(|| code.general_help()),
        rendered: String::new(),
        coloured: String::new(),
    };
    [diagnostic.rendered, diagnostic.coloured] = render(sources, &diagnostic, place, &labels);
    diagnostic
}

fn location(sources: &SourceMap, span: Span) -> Option<Location> {
    let file = sources.file(span)?;
    let column = file.column(span.start);
    let end_column = column + sources.text(span).chars().count() as u32;
    Some(Location { file: file.name.clone(), line: file.line(span.start), column, end_column })
}
