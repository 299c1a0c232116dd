//! What `cu2cl cc` asks about a file besides a single translation.

use std::hash::{DefaultHasher, Hash, Hasher};

use bumpalo::Bump;

use super::guard::{Diagnosed, branch, run};
use super::{Error, Translation, back_end, conclude, front_end, has_error};
use crate::preprocess::{Input, preprocess};
use crate::sema::{self, Layouts};
use crate::settings::Settings;

pub type Translate<'t> = dyn Fn(&Settings) -> Result<Translation, Error> + 't;

/// Reads and checks the file once, and lets `work` translate it with other settings. They may differ
/// from `settings` only in what the passes and the printer ask for.
pub fn with_variants<T>(settings: &Settings, input: Input, work: impl Fn(&Translate) -> T) -> T {
    let Diagnosed { output, diagnostics, dependencies } = run(|sources, problems| {
        let lowered = front_end(settings, input, sources, problems)?;
        Some(work(&|variant| {
            let rest = |problems: &mut _| back_end(lowered.clone(), variant, sources, problems);
            conclude(branch(sources, problems.clone(), rest), &[])
        }))
    });
    let error = Error { diagnostics, partial: None, dependencies };
    output.unwrap_or_else(|| work(&|_| Err(error.clone())))
}

/// A hash of the tokens, the library's included. A file with errors has none.
pub fn fingerprint(settings: &Settings, input: Input) -> Option<u64> {
    let outcome = run(|sources, problems| {
        let (arena, mut hasher) = (Bump::new(), DefaultHasher::new());
        let tokens = preprocess(&arena, sources, input, settings, problems);
        tokens.all.iter().for_each(|token| token.text.hash(&mut hasher));
        (!has_error(problems)).then(|| hasher.finish())
    });
    outcome.output
}

/// The types that the requests reach, as far as errors allow, and the file and line of each.
pub fn layouts(settings: &Settings, input: Input) -> (Layouts, Vec<Option<String>>) {
    let outcome = run(|sources, problems| {
        let arena = Bump::new();
        let tokens = preprocess(&arena, sources, input, settings, problems);
        if has_error(problems) {
            return None;
        }
        let layouts = sema::check(&arena, &tokens, settings, problems).0.layouts;
        let places = layouts
            .types
            .iter()
            .map(|layout| sources.place(layout.span?).map(|(file, line)| format!("{file}:{line}")));
        let places = places.collect();
        Some((layouts, places))
    });
    outcome.output.unwrap_or_default()
}
