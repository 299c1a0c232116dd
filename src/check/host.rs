//! Asks the host compiler about one file. An empty file stands in for each header that is missing, so
//! that one run shows them all, and what is wrong beyond them.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result};

use super::finding::{Finding, Place, library_among, quoted_names};
use super::libraries;
use crate::cc::{self, Compiler, HostCode, Options};
use crate::diagnostics::Code;
use crate::headers::known_header;
use crate::preprocess::included_names;

/// Our headers declare some functions under such a symbol, so that a file that calls them compiles.
const ABSENT_SUFFIX: &str = "_has_no_OpenCL_version";

const MOST_MISSING_HEADERS: usize = 100;

/// How gcc and clang say that they do not know a name.
const UNKNOWN_NAME: [&str; 9] = [
    "not declared",
    "not been declared",
    "undeclared",
    "does not name",
    "not a member of",
    "no member named",
    "unknown type name",
    "no template named",
    "no type named",
];

pub struct HostSide {
    pub findings: Vec<Finding>,
    /// If it compiles as it stands.
    pub code: Option<HostCode>,
}

/// Fails only if the host compiler cannot be run.
pub fn check(mut options: Options, file: &str) -> Result<HostSide> {
    let stand_ins = tempfile::tempdir().context("cannot make a temporary folder")?;
    options.host_flags.retain(|flag| !flag.starts_with("-O") && flag != "-g");
    options.host_flags.extend(["-w", "-fdiagnostics-color=never"].map(str::to_owned));
    let compiler = Compiler::recording(options.host_compiler.clone());
    compiler.output(compiler.command().arg("--version"))?;
    let mut findings = Vec::new();
    loop {
        let outcome = cc::try_host(&options, compiler.clone(), findings.is_empty());
        let errors = errors(&compiler.take_messages());
        let missing =
            errors.iter().find_map(|(place, message)| Some((place, missing_header(message)?)));
        if let Some((place, name)) = missing {
            findings.push(Finding::missing_header(name, !is_quoted(place), place.clone()));
            let folder = stand_ins.path().join(findings.len().to_string());
            if let Some(folder) =
                stand_in(&folder, name).filter(|_| findings.len() < MOST_MISSING_HEADERS)
            {
                options.preprocessor_flags.extend(["-idirafter".to_owned(), folder]);
                continue;
            }
            return Ok(HostSide { findings, code: None });
        }
        let is_whole = findings.is_empty();
        match &outcome {
            Ok(code) => findings.extend(unresolved(code, file)),
            Err(error) if errors.is_empty() => findings.push(refusal(error, file)),
            Err(_) => {
                findings.extend(errors.into_iter().map(|(place, message)| classify(place, message)))
            }
        }
        return Ok(HostSide { findings, code: outcome.ok().filter(|_| is_whole) });
    }
}

/// An error of `cu2cl cc`'s own, which has its way round after `help:`.
pub fn refusal(error: &anyhow::Error, file: &str) -> Finding {
    let text = format!("{error:#}");
    let text = text.strip_prefix(file).map_or(&*text, |rest| rest.trim_start_matches([':', ' ']));
    let (message, help) = text.split_once("help: ").map_or((text, None), |(a, b)| (a, Some(b)));
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
    let finding = Finding::new(Code::Build, message, Place::of_file(file));
    help.into_iter().fold(finding, Finding::help)
}

/// Makes an empty header, and gives the folder to search for it.
fn stand_in(root: &Path, name: &str) -> Option<String> {
    let ascents = Path::new(name).components().filter(|it| *it == Component::ParentDir);
    let folder = ascents.fold(root.to_owned(), |folder, _| folder.join("below"));
    let header = folder.join(Some(Path::new(name)).filter(|it| it.is_relative())?);
    fs::create_dir_all(&folder)
        .and_then(|()| fs::create_dir_all(header.parent().unwrap_or(&folder)))
        .ok()?;
    fs::File::create_new(header).ok()?;
    folder.into_os_string().into_string().ok()
}

fn missing_header(message: &str) -> Option<&str> {
    let gccs = message.strip_suffix(": No such file or directory");
    gccs.or_else(|| message.strip_prefix('\'')?.strip_suffix("' file not found"))
}

/// Whether the `#include` there names a header of the project's own that only starts like NVIDIA's.
fn is_quoted(place: &Place) -> bool {
    let line = place.text().unwrap_or_default();
    included_names(&line).any(|it| it.is_quoted && known_header(&it.name).is_none())
}

/// The place and the text of each `file:line:column: error: text`.
fn errors(messages: &str) -> Vec<(Place, String)> {
    let error = |line: &str| {
        let (place, text) = line.split_once(": error: ").or(line.split_once(": fatal error: "))?;
        let mut parts = place.rsplitn(3, ':').collect::<Vec<_>>();
        let file = parts.pop()?.to_owned();
        let [line, column] = [(); 2].map(|()| parts.pop().and_then(|it| it.parse().ok()));
        Some((Place { file, line, column, detail: None }, text.to_owned()))
    };
    messages.lines().filter(|line| !line.starts_with(' ')).filter_map(error).collect()
}

fn classify(place: Place, message: String) -> Finding {
    let is_unknown = UNKNOWN_NAME.iter().any(|words| message.contains(words));
    match library_among(&quoted_names(&message)).filter(|_| is_unknown) {
        Some((library, name)) => Finding::lacking(library, name, place),
        None => {
            let place = Place { detail: Some(message), ..place };
            Finding::new(Code::HostCompiler, "the host compiler refuses the host code", place)
        }
    }
}

/// What would be missed only at the link, as with NVIDIA's own headers on the search path.
fn unresolved(code: &HostCode, file: &str) -> Vec<Finding> {
    let lacking = |symbol: &String| {
        // A project's own `cudaSomething` is more likely than a header that adds to the runtime's.
        let library = libraries::of_name(symbol).filter(|_| !symbol.starts_with("cuda"))?;
        let name = symbol.strip_suffix(ABSENT_SUFFIX).unwrap_or(symbol);
        (!cc::declares(symbol)).then(|| Finding::lacking(library, name, Place::of_word(file, name)))
    };
    code.undefined_symbols.iter().filter_map(lacking).collect()
}
