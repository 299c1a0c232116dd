//! The command as a part of another program, such as the Python package.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, FromArgMatches};

use super::arguments::Arguments;
use super::nvcc;
use crate::api::translator::Translator;
pub use crate::cc::Script;

/// Whether it is about files, or about what is written in place of a whole translation.
fn is_only_for_files(option: &Arg) -> bool {
    match option.get_id().as_str() {
        "line_directives" => false,
        "arenas" | "ask_host" | "keep_going" => true,
        _ => option.get_help_heading() == Some("Output"),
    }
}

/// A translator with these options of the command, in its own spellings or nvcc's.
pub fn translator(options: Vec<OsString>) -> Result<Translator, String> {
    // The rest of clap's message is about the command.
    let complain = |error: clap::Error| {
        let text = error.to_string();
        text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
    };
    let (own, nvccs) = nvcc::separate([vec!["cu2cl".into(), "-".into()], options].concat());
    let command = Arguments::command().disable_help_flag(true).disable_version_flag(true);
    let matches = command.clone().try_get_matches_from(own).map_err(complain)?;
    let arguments = Arguments::from_arg_matches(&matches).map_err(complain)?;
    if let Some(word) = arguments.inputs.get(1) {
        return Err(format!("`{}` is not an option", word.display()));
    }
    let is_given =
        |it: &&Arg| matches.value_source(it.get_id().as_str()) == Some(ValueSource::CommandLine);
    if let Some(option) = command.get_arguments().filter(|it| is_only_for_files(it)).find(is_given)
    {
        let long = option.get_long().map(|name| format!("--{name}"));
        let short = option.get_short().map(|letter| format!("-{letter}"));
        return Err(format!("`{}` is only for the command", long.or(short).unwrap_or_default()));
    }
    let options = nvcc::parse(arguments.compilation.nvcc_words(nvccs)).map_err(complain)?;
    Ok(Translator { settings: arguments.settings(options.standalone_settings(), &matches) })
}
