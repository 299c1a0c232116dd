//! Draws a diagnostic with its source lines.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as drawing, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{Config, emit_to_write_style};

use super::{Diagnostic, Severity};
use crate::source::{SourceMap, Span};

/// A longer line is named and not shown.
const LONGEST_LINE: usize = 500;

/// The text without colour, and with it. `labels` has the spans of the diagnostic's notes.
pub fn render(
    sources: &SourceMap,
    diagnostic: &Diagnostic,
    place: Span,
    labels: &[(Span, String)],
) -> [String; 2] {
    let mut drawing = match diagnostic.severity {
        Severity::Error => drawing::Diagnostic::error(),
        Severity::Warning => drawing::Diagnostic::warning(),
    };
    drawing = drawing.with_code(diagnostic.code).with_message(&diagnostic.message);
    match (label(sources, LabelStyle::Primary, place), &diagnostic.location) {
        (Some(label), _) => drawing.labels.push(label),
        (None, Some(location)) => drawing.notes.push(format!("at {location}")),
        (None, None) => {}
    }
    for ((span, message), note) in labels.iter().zip(&diagnostic.notes) {
        match (label(sources, LabelStyle::Secondary, *span), &note.location) {
            (Some(label), _) => drawing.labels.push(label.with_message(message)),
            (None, Some(location)) => drawing.notes.push(format!("note: {message} ({location})")),
            (None, None) => drawing.notes.push(format!("note: {message}")),
        }
    }
    drawing.notes.push(format!("help: {}", diagnostic.help));
    [Buffer::no_color(), Buffer::ansi()].map(|mut buffer| {
        match emit_to_write_style(&mut buffer, &Config::default(), sources, &drawing) {
            Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
            Err(_) => format!("{diagnostic}\n"),
        }
    })
}

fn label(sources: &SourceMap, style: LabelStyle, span: Span) -> Option<Label<usize>> {
    let index = sources.file_index(span).filter(|_| !sources.is_library(span))?;
    let start = (span.start - sources.files()[index].start) as usize;
    let line = sources.line_range(index, sources.line_index(index, start).ok()?).ok()?;
    let range = start..start + sources.text(span).len();
    (line.len() <= LONGEST_LINE).then(|| Label::new(style, index, range))
}

impl<'a> Files<'a> for SourceMap {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.files()[file].name)
    }

    fn source(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.files()[file].text)
    }

    fn line_index(&'a self, file: usize, byte: usize) -> Result<usize, Error> {
        let file = &self.files()[file];
        Ok(file.line(file.start + byte as u32) as usize - 1)
    }

    fn line_range(&'a self, file: usize, line: usize) -> Result<Range<usize>, Error> {
        let file = &self.files()[file];
        let start =
            |line: usize| file.line_starts().get(line).map_or(file.text.len(), |&it| it as usize);
        Ok(start(line)..start(line + 1))
    }
}
