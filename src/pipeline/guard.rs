//! Shields the caller from the stages: they get a deep stack, and a panic becomes a diagnostic.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Once;

use corosensei::on_stack;
use corosensei::stack::DefaultStack;

use crate::diagnostics::{Code, Diagnostic, Problem, resolve};
use crate::source::{SourceMap, Span};

/// Enough for the stages' limits on nesting. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 512 << 20;

/// An output, if there is any, with all that was reported and read on the way.
pub struct Diagnosed<T> {
    pub output: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Vec<PathBuf>,
}

/// Runs `work` on the caller's thread: starting another would add a tenth to a small file's time.
pub fn run<T>(work: impl FnOnce(&mut SourceMap, &mut Vec<Problem>) -> Option<T>) -> Diagnosed<T> {
    let (mut sources, mut problems) = (SourceMap::default(), Vec::new());
    let output = DefaultStack::new(STACK_BYTES)
        .map_err(|error| format!("cannot reserve a stack: {error}"))
        .and_then(|stack| on_stack(stack, || catch(|| work(&mut sources, &mut problems))));
    diagnose(output, &sources, problems)
}

/// Inside [`run`]: one of several ways to go on, each with its own problems.
#[cfg(feature = "cli")]
pub fn branch<T>(
    sources: &SourceMap,
    mut problems: Vec<Problem>,
    work: impl FnOnce(&mut Vec<Problem>) -> Option<T>,
) -> Diagnosed<T> {
    diagnose(catch(|| work(&mut problems)), sources, problems)
}

fn diagnose<T>(
    output: Result<Option<T>, String>,
    sources: &SourceMap,
    mut problems: Vec<Problem>,
) -> Diagnosed<T> {
    let output = output.unwrap_or_else(|message| {
        problems.push(Problem::new(Code::Internal, Span::default(), message));
        None
    });
    let diagnostics = catch(|| resolve(sources, problems))
        .unwrap_or_else(|message| vec![Diagnostic::general(Code::Internal, message)]);
    Diagnosed { output, diagnostics, dependencies: sources.dependencies() }
}

thread_local! {
    /// While this thread is in [`catch`], what its panic said, if anything.
    static PANIC_REPORT: RefCell<Option<String>> = const { RefCell::new(None) };
}

fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    keep_own_panics_quiet();
    let outer = PANIC_REPORT.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let report = PANIC_REPORT.replace(outer).unwrap_or_default().replace('\n', " ");
    result.map_err(|_| format!("the translator {report}"))
}

/// Wraps the process's panic hook, which still gets all other panics.
fn keep_own_panics_quiet() {
    static WRAPPED: Once = Once::new();
    WRAPPED.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if PANIC_REPORT.try_with(|report| report.borrow().is_some()) == Ok(true) {
                PANIC_REPORT.set(Some(panic.to_string()));
            } else {
                earlier_hook(panic);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let result = run(|_, _| -> Option<()> { panic!("a broken promise") });
        assert_eq!(result.output, None);
        assert_eq!(result.diagnostics[0].code, "internal");
        assert!(result.diagnostics[0].message.ends_with("a broken promise"));
    }
}
