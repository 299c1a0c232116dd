//! One thing that is wrong at one place.

use std::fs;

use serde::Serialize;

use super::libraries::{self, Library};
use crate::diagnostics::{Code, Diagnostic};

#[derive(Clone)]
pub struct Finding {
    pub cause: Cause,
    pub place: Place,
    /// It keeps the file from building.
    pub blocks: bool,
}

/// What findings are grouped by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cause {
    /// As `cu2cl explain` takes it.
    pub code: &'static str,
    pub message: String,
    /// A way round.
    pub help: String,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// What stands there, if the cause does not say.
    pub detail: Option<String>,
}

impl Finding {
    pub fn new(code: Code, message: impl Into<String>, place: Place) -> Self {
        let cause = Cause { code: code.name(), message: message.into(), help: code.general_help() };
        Self { cause, place, blocks: true }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.cause.help = help.into();
        self
    }

    pub fn is(&self, code: Code) -> bool {
        self.cause.code == code.name()
    }

    pub fn lacking(library: &Library, name: &str, place: Place) -> Self {
        // A compiler names only the first scope that it lacks.
        let line = place.text().unwrap_or_default();
        let qualified = line.find(&format!("{name}::")).and_then(|start| {
            line[start..].split(|it: char| !it.is_alphanumeric() && it != '_' && it != ':').next()
        });
        let place = Place { detail: Some(format!("`{}`", qualified.unwrap_or(name))), ..place };
        Self::new(Code::MissingLibrary, library.lack, place).help(library.way_round)
    }

    /// A header of the project's own may start with `cuda` too, but is mostly named in quotes.
    pub fn missing_header(name: &str, may_be_nvidias: bool, place: Place) -> Self {
        match libraries::of_header(name).filter(|_| may_be_nvidias) {
            Some(library) => Self::lacking(library, &format!("<{name}>"), place),
            None => {
                Self::new(Code::MissingInclude, format!("the header `{name}` is not found"), place)
                    .help("give its folder with `-I`, or check the project's compile_commands.json")
            }
        }
    }

    /// One of cu2cl's own errors and warnings, in the translation of `file`.
    pub fn of_device_code(diagnostic: &Diagnostic, file: &str) -> Self {
        let Diagnostic { code, message, help, location, .. } = diagnostic;
        let place = location.as_ref().map_or_else(
            || Place::of_file(file),
            |it| Place {
                file: it.file.clone(),
                line: Some(it.line),
                column: Some(it.column),
                detail: None,
            },
        );
        let names = quoted_names(message);
        match names.first() {
            Some(name) if *code == Code::MissingInclude.name() => {
                Self::missing_header(name, false, place)
            }
            _ if *code == Code::Undeclared.name()
                && let Some((library, name)) = library_among(&names) =>
            {
                Self::lacking(library, name, place)
            }
            _ => Self {
                cause: Cause { code, message: message.clone(), help: help.clone() },
                place,
                blocks: diagnostic.is_error(),
            },
        }
    }

    /// A compiler that lacks a header or a library goes on to stumble over all that uses it.
    pub fn into_consequence(self) -> Self {
        let place =
            Place { detail: Some(self.place.detail.unwrap_or(self.cause.message)), ..self.place };
        Self {
            blocks: false,
            ..Self::new(Code::Consequence, "errors that may follow from what is missing", place)
        }
    }
}

impl Place {
    pub fn of_file(file: &str) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    /// The first line of the file that has the word, if any does.
    pub fn of_word(file: &str, word: &str) -> Self {
        let bytes = fs::read(file).unwrap_or_default();
        let line = String::from_utf8_lossy(&bytes).lines().position(|line| line.contains(word));
        Self { line: line.map(|index| index as u32 + 1), ..Self::of_file(file) }
    }

    /// Its whole line.
    pub fn text(&self) -> Option<String> {
        let (index, bytes) = (self.line?.checked_sub(1)?, fs::read(&self.file).ok()?);
        String::from_utf8_lossy(&bytes).lines().nth(index as usize).map(str::to_owned)
    }
}

/// What a message of ours, of gcc's or of clang's has in quotes, before any suggestion.
pub fn quoted_names(message: &str) -> Vec<&str> {
    let statement = message.split("; did you mean").next().unwrap_or_default();
    statement.split(['`', '\'']).skip(1).step_by(2).collect()
}

/// A message about a member names its scope apart, so any of the names may tell.
pub fn library_among<'n>(names: &[&'n str]) -> Option<(&'static Library, &'n str)> {
    names.iter().find_map(|name| Some((libraries::of_name(name)?, *name)))
}
