//! What a translation gives, or why it failed.

use std::fmt;
use std::path::PathBuf;

use crate::diagnostics::Diagnostic;
use crate::manifest::{Kernel, Lifetime, Manifest, VariableKind};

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
    /// The instances as the caller spelt them.
    pub(crate) requests: Vec<String>,
}

impl Translation {
    /// The index in the manifest of the one kernel with this name: in the CUDA, in the OpenCL C, or
    /// as [`instantiate`](crate::Translator::instantiate) got it. Spaces do not count.
    pub fn find_kernel(&self, name: &str) -> Option<usize> {
        let kernels = &self.manifest.kernels;
        let is_meant = |kernel: &Kernel| {
            let requests = kernel.requests.iter().filter_map(|&index| self.requests.get(index));
            requests.chain([&kernel.source_name]).any(|it| is_spelt_alike(it, name))
        };
        only(kernels, is_meant).or_else(|| only(kernels, |kernel| kernel.name == name))
    }

    /// The index in the manifest of the one `__device__`, `__managed__` or `__constant__` variable
    /// with this name, in the CUDA or in the OpenCL C.
    pub fn find_variable(&self, name: &str) -> Option<usize> {
        let variables = &self.manifest.variables;
        let index = only(variables, |it| is_spelt_alike(&it.source_name, name))
            .or_else(|| only(variables, |it| it.name == name))?;
        let variable = &variables[index];
        (variable.lifetime == Lifetime::Module && variable.kind != VariableKind::Texture)
            .then_some(index)
    }
}

fn only<T>(items: &[T], is_meant: impl Fn(&T) -> bool) -> Option<usize> {
    let mut indices = (0..items.len()).filter(|&index| is_meant(&items[index]));
    indices.next().filter(|_| indices.next().is_none())
}

fn is_spelt_alike(first: &str, second: &str) -> bool {
    let letters = |text| str::split_whitespace(text).flat_map(str::chars);
    letters(first).eq(letters(second))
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
