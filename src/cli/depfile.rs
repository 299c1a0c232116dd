//! The rule that tells Make and Ninja which files an output was made from.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::diagnostics::Code;

/// Each header also gets an empty rule, so that deleting it does not stop the build.
pub fn rule<'p>(
    outputs: impl Iterator<Item = &'p PathBuf>,
    dependencies: &[PathBuf],
) -> Result<String, Failure> {
    let targets = outputs.filter(|path| *path != "-").map(|path| escape(path));
    let targets = targets.collect::<Result<Vec<_>, _>>()?;
    if targets.is_empty() {
        let message = "`--depfile` needs an output file: give `-o`, `--header` or `--manifest`";
        return Err(Failure(Code::InvalidOption, message.into()));
    }
    let sources = dependencies.iter().map(|path| escape(path)).collect::<Result<Vec<_>, _>>()?;
    let mut text = format!("{}: {}\n", targets.join(" "), sources.join(" \\\n  "));
    text.extend(sources.iter().skip(1).map(|header| format!("\n{header}:\n")));
    Ok(text)
}

fn escape(path: &Path) -> Result<String, Failure> {
    let inexpressible = ['\n', '\r', '\t', ';', '|'];
    let Some(name) = path.to_str().filter(|name| !name.contains(inexpressible)) else {
        return Err(Failure(Code::Io, format!("a depfile cannot spell the path {path:?}")));
    };
    Ok(name.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#").replace(':', "\\:"))
}
