//! An error or warning as a stage reports it, before its spans become files and lines.

use super::Code;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub code: Code,
    pub span: Span,
    /// Names the construct, in lower case and with no full stop.
    pub message: String,
    /// A way round. Without one, the code's general advice is shown.
    pub help: Option<String>,
    /// Other places that explain it: candidates, declarations, the chain of instantiation.
    pub notes: Vec<(Span, String)>,
}

impl Problem {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, span, message: message.into(), help: None, notes: Vec::new() }
    }

    /// Says that a kernel which reaches an error is not in the output.
    pub fn kernel_skipped(name: &str, span: Span) -> Self {
        Self::new(Code::KernelSkipped, span, format!("`{name}` is left out, as it has errors"))
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((span, note.into()));
        self
    }
}
