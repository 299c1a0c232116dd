//! What a translation gives, or why it failed.

use std::fmt;
use std::path::PathBuf;

use crate::diagnostics::Diagnostic;
use crate::manifest::Manifest;

/// One file's OpenCL C, and what a host needs to know to use it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// OpenCL C 1.2, which is self-contained unless there is a `support_header`.
    pub opencl: String,
    /// The text of the header that [`Translator::support_header`](crate::Translator::support_header)
    /// asked for. It is the same for all translations of one version and target.
    pub support_header: Option<String>,
    /// The kernels' parameters, the variables, and the options to build with.
    pub manifest: Manifest,
    /// In the order of the source.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read.
    pub dependencies: Vec<PathBuf>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `cu2cl cc` reads it"))]
    pub(crate) definitions: Vec<crate::emit::Definition>,
}

/// Why a translation failed. It displays as the command would print it, with source lines.
///
/// ```
/// let cuda = "__global__ void scale(float* data) { data[0] *= factor; }";
/// let error = cu2cl::Translator::new().translate_source("scale.cu", cuda).unwrap_err();
/// assert_eq!(error.diagnostics[0].code, "undeclared");
/// assert!(error.diagnostics[0].to_string().starts_with("scale.cu:1:49: error"));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    /// All independent errors, and the warnings, in the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// With [`keep_going`](crate::Translator::keep_going), the kernels that did translate, if any did.
    pub partial: Option<Box<Translation>>,
    /// Every file that was read.
    pub dependencies: Vec<PathBuf>,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text: String = self.diagnostics.iter().map(Diagnostic::rendered).collect();
        out.write_str(text.trim_end())
    }
}

/// The same as `Display`, since this is what `unwrap` and `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
