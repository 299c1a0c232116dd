//! An error or warning as users get it: plain data, with files and lines.

use std::fmt;

use serde::Serialize;

/// An error or a warning.
///
/// It displays as one line, `file:line:column: error[code]: message`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the translation.
    pub severity: Severity,
    /// The stable name of its kind, such as `undeclared`, which `cu2cl explain` takes.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// Where it is. For code that a macro wrote, this is the macro's call.
    pub location: Option<Location>,
    /// Other places that explain it, with the macros and includes that it came through.
    pub notes: Vec<Note>,
    /// A way round.
    pub help: String,
    pub(super) rendered: String,
    #[serde(skip)]
    pub(crate) coloured: String,
}

/// Whether a [`Diagnostic`] stops the translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The file, or the kernels that reach this place, cannot be translated.
    Error,
    /// The translation goes on.
    Warning,
}

/// A stretch of one line of a source file.
///
/// It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's path as it was given or found.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted in characters, from 1.
    pub column: u32,
    /// The column just past the stretch.
    pub end_column: u32,
}

/// A remark that belongs to a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What it says.
    pub message: String,
    /// The place that it is about.
    pub location: Option<Location>,
}

impl Diagnostic {
    /// The whole message as the command prints it, with source lines, notes and the way round.
    pub fn rendered(&self) -> &str {
        &self.rendered
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(out, "{location}: ")?;
        }
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        write!(out, "{severity}[{}]: {}", self.code, self.message.replace('\n', " "))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file.replace(['\n', '\r'], " "), self.line, self.column)
    }
}
