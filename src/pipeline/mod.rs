//! Runs the stages in order, and gathers their diagnostics.

mod device_text;
mod guard;
mod macros;
mod translation;
#[cfg(feature = "cli")]
pub mod whole_program;

use bumpalo::Bump;

use crate::diagnostics::{Code, Diagnostic, Problem};
use crate::ir::Module;
use crate::manifest::Manifest;
pub use crate::preprocess::Input;
use crate::preprocess::preprocess;
use crate::settings::{self, Settings};
use crate::source::{SourceMap, Span};
use crate::{emit, lower, rewrite, sema};
use device_text::DeviceText;
use guard::{Diagnosed, run};
pub use translation::{Error, Translation};

pub fn translate(settings: &Settings, input: Input) -> Result<Translation, Error> {
    let result = run(|sources, problems| {
        back_end(front_end(settings, input, sources, problems)?, settings, sources, problems)
    });
    conclude(result, &settings.instances)
}

type Output = (emit::Printed, Manifest);

fn conclude(result: Diagnosed<Output>, requests: &[String]) -> Result<Translation, Error> {
    let Diagnosed { output, diagnostics, dependencies } = result;
    let (errors, warnings): (Vec<_>, _) =
        diagnostics.iter().cloned().partition(Diagnostic::is_error);
    let translation =
        output.map(|(emit::Printed { opencl, support_header, definitions }, manifest)| {
            Translation {
                opencl,
                support_header,
                manifest,
                warnings,
                dependencies: dependencies.clone(),
                definitions,
                requests: requests.to_vec(),
            }
        });
    match translation {
        Some(translation) if errors.is_empty() => Ok(translation),
        partial => Err(Error { diagnostics, partial: partial.map(Box::new), dependencies }),
    }
}

/// The user's file after preprocessing, with a line for each line of source that gave tokens.
#[cfg(feature = "cli")]
pub fn preprocessed_text(
    settings: &Settings,
    input: Input,
    is_standalone: bool,
) -> Diagnosed<String> {
    run(|sources, problems| {
        let arena = Bump::new();
        let tokens = preprocess(&arena, sources, input, settings, problems);
        (!has_error(problems)).then(|| tokens.user_text(sources, is_standalone))
    })
}

/// The intermediate form as this pass leaves it. Later ones do not run.
#[cfg(feature = "cli")]
pub fn ir_text(settings: &Settings, input: Input, last: rewrite::Pass) -> Diagnosed<String> {
    run(|sources, problems| {
        let (mut module, is_refused) = front_end(settings, input, sources, problems)?;
        rewrite::rewrite_through(last, &mut module, settings, sources, problems);
        (!is_refused && is_wanted(&module, settings, problems)).then(|| module.to_text())
    })
}

fn back_end(
    (mut module, is_refused): (Module, bool),
    settings: &Settings,
    sources: &SourceMap,
    problems: &mut Vec<Problem>,
) -> Option<Output> {
    let may_be_edited = !settings.is_whole_program && !module.editable_macros.is_empty();
    let lowered = may_be_edited.then(|| module.clone());
    let manifest = rewrite::rewrite(&mut module, settings, sources, problems);
    if is_refused || !is_wanted(&module, settings, problems) {
        return None;
    }
    if let Some(lowered) = lowered {
        macros::guard(&mut module, &manifest, &lowered, settings, sources);
    }
    Some((emit::opencl(&module, &manifest, sources, settings), manifest))
}

/// The lowered module, and whether an error concerns the whole file, so that nothing may be written.
fn front_end(
    settings: &Settings,
    input: Input,
    sources: &mut SourceMap,
    problems: &mut Vec<Problem>,
) -> Option<(Module, bool)> {
    if let Err(message) = settings.validate() {
        problems.push(Problem::new(Code::InvalidOption, Span::default(), message));
        return None;
    }
    let arena = Bump::new();
    let tokens = preprocess(&arena, sources, input, settings, problems);
    // An `#error` leaves the tokens whole, so other errors can still be found. Past a missing
    // header they may be only its consequences, and past the rest nothing can be trusted.
    let mut is_refused = has_error(problems);
    let is_passable = |code: Code| {
        code.is_warning()
            || code == Code::ErrorDirective
            || code == Code::MissingInclude && settings.keep_going
    };
    if !problems.iter().all(|it| is_passable(it.code)) {
        return None;
    }
    let (program, outline) = sema::check(&arena, &tokens, settings, problems);
    let device_text = DeviceText::new(&tokens, &outline, &program);
    for problem in device_text.doubts().into_iter().chain(device_text.undecodable_literals()) {
        is_refused = true;
        problems.push(problem);
    }
    if has_error(problems) && program.roots.is_empty() {
        return None;
    }
    let module = lower::lower(program, &tokens, &outline, settings.floats, problems);
    let file_name = settings::file_name(match input {
        Input::File(path) => path,
        Input::Text { name, .. } => name.as_ref(),
    });
    Some((Module { file_name, ..module }, is_refused))
}

fn is_wanted(module: &Module, settings: &Settings, problems: &[Problem]) -> bool {
    !has_error(problems) || settings.keep_going && !module.roots.is_empty()
}

fn has_error(problems: &[Problem]) -> bool {
    problems.iter().any(|problem| !problem.code.is_warning())
}
