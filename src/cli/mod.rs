//! The `cu2cl` command: arguments, files and exit statuses.

mod arguments;
pub mod hosted;
mod manuals;
mod nvcc;
mod translate;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::console::messages;
use crate::console::output::{Failure, Outputs};
use crate::diagnostics::Diagnostic;
use crate::{cc, check};
use arguments::{Arguments, Check, Command};

const FAILURE: u8 = 1;
const MISUSE: u8 = 2;

/// Runs the command, and gives its exit status. The first word is the program's name. It never ends
/// the process, so a host such as Python can call it.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let words: Vec<_> = words.into_iter().map(Into::into).collect();
    if words.first().is_some_and(|program| Path::new(program).file_stem() == Some("nvcc".as_ref()))
    {
        return cc::cc(words[1..].to_vec());
    }
    let (own, nvccs) = nvcc::separate(words);
    let matches = Arguments::command().try_get_matches_from(own);
    matches.and_then(|matches| dispatch(&matches, nvccs)).unwrap_or_else(|error| {
        // If the stream is closed, there is nowhere left to say so.
        let _ = error.print();
        if error.use_stderr() { MISUSE } else { 0 }
    })
}

fn dispatch(matches: &ArgMatches, nvccs: Vec<String>) -> Result<u8, clap::Error> {
    let arguments = Arguments::from_arg_matches(matches)?;
    let mut diagnostics = Vec::new();
    let outcome = match arguments.command {
        Some(Command::Cc { arguments }) => return Ok(cc::cc(arguments)),
        Some(Command::Devices) => return Ok(cc::devices()),
        Some(Command::Toolkit { directory }) => return Ok(cc::toolkit(&directory)),
        Some(Command::Check(arguments)) => {
            return check(
                &arguments,
                matches.subcommand_matches("check").unwrap_or(matches),
                nvccs,
            );
        }
        Some(Command::Explain { ref code }) => {
            manuals::explanation(code.as_deref()).and_then(print)
        }
        Some(Command::Completions { shell }) => print(manuals::completions(shell)),
        Some(Command::Manual) => print(manuals::page()),
        None => translate::Job::new(&arguments, matches, nvccs)?.run(&mut diagnostics),
    };
    diagnostics
        .extend(outcome.err().map(|Failure(code, message)| Diagnostic::general(code, message)));
    messages::print(&diagnostics, arguments.message_format, arguments.color);
    Ok(if diagnostics.iter().any(Diagnostic::is_error) { FAILURE } else { 0 })
}

fn check(arguments: &Check, matches: &ArgMatches, nvccs: Vec<String>) -> Result<u8, clap::Error> {
    let Check { inputs, compilation, device, kernels_only, keep_dir, .. } = arguments;
    let words = [compilation.nvcc_words(nvccs), compilation.preprocessor_words(matches)].concat();
    nvcc::parse(words.clone())?;
    let request = check::Request {
        inputs,
        words,
        target: compilation.target(),
        device: *device,
        skips_host: *kernels_only,
        keep_directory: keep_dir.as_deref(),
        shows_progress: !arguments.quiet,
    };
    Ok(cc::finish(check::check(request).and_then(|report| {
        let text = if arguments.json { report.to_json() } else { report.to_text(arguments.all) };
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(if report.passes { 0 } else { FAILURE })
    })))
}

fn print(text: String) -> Result<(), Failure> {
    let mut outputs = Outputs::default();
    outputs.add("-".as_ref(), text);
    outputs.write(&[])
}

/// An error in the command line that clap cannot see.
fn misuse(message: impl std::fmt::Display) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n"))
        .with_cmd(&Arguments::command())
}
