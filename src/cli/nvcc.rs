//! nvcc's spellings. clap never sees them: they go to the parser that `cu2cl cc` has.

use std::ffi::OsString;

use clap::CommandFactory;

use super::arguments::Arguments;
use super::misuse;
use crate::cc::{self, Goal, Options};

/// Our own words, and nvcc's. Where both know a spelling, it is ours.
pub fn separate(words: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let mut command = Arguments::command();
    command.build();
    let command = match words.get(1).and_then(|word| command.find_subcommand(word)) {
        Some(check) if check.get_name() == "check" => check,
        Some(_) => return (words, Vec::new()),
        None => &command,
    };
    let (mut words, mut own, mut nvccs) = (words.into_iter(), Vec::new(), Vec::new());
    own.extend(words.next());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let name = text.split('=').next().unwrap_or_default();
        let ours = command.get_arguments().find(|argument| {
            let long = argument
                .get_long()
                .into_iter()
                .chain(argument.get_all_aliases().unwrap_or_default());
            let short = argument.get_short().map(|letter| format!("-{letter}"));
            long.map(|it| format!("--{it}")).chain(short).any(|spelling| spelling == name)
        });
        match (ours, cc::values_after(&text)) {
            _ if text == "--" => own.extend([word].into_iter().chain(&mut words)),
            (Some(argument), _) => {
                let values = usize::from(name == text && argument.get_action().takes_values());
                own.extend([word].into_iter().chain(words.by_ref().take(values)));
            }
            (None, Some(values)) => {
                let values =
                    words.by_ref().take(values).map(|it| it.to_string_lossy().into_owned());
                nvccs.extend([text].into_iter().chain(values));
            }
            (None, None) => own.push(word),
        }
    }
    (own, nvccs)
}

/// Options that only tune or link are passed over. Those that ask for another product are errors.
pub fn parse(words: Vec<String>) -> Result<Options, clap::Error> {
    let options = cc::parse_in("".as_ref(), words).map_err(|error| misuse(format!("{error:#}")))?;
    if options.dependencies.headers.is_some() || options.dependencies.file.is_some() {
        return Err(misuse(
            "nvcc's `-M` options are for `cu2cl cc`\nhelp: `--depfile FILE` writes a rule",
        ));
    }
    if !matches!(options.goal, Goal::Link | Goal::Compile)
        || options.run.is_some()
        || options.is_dry_run
    {
        return Err(misuse(
            "an option asks for a step of a build\nhelp: `cu2cl cc` builds programs",
        ));
    }
    if let Some((path, _)) = options.sources().next() {
        return Err(misuse(format!(
            "name {} on the command line, not in an options file",
            path.display()
        )));
    }
    Ok(options)
}
