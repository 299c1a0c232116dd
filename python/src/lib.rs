//! The module `cu2cl._native`: the translator, the launcher and the command, for the Python package.
//!
//! OpenCL's objects come and go as the addresses that PyOpenCL calls `int_ptr`. The package passes
//! only those of live objects, and `_native.pyi` has the types.

mod launching;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use cu2cl::Diagnostic;
use cu2cl::cli::hosted;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyclass(frozen)]
struct Translation(cu2cl::Translation);

#[pymethods]
impl Translation {
    fn opencl(&self) -> &str {
        &self.0.opencl
    }

    fn manifest(&self) -> String {
        self.0.manifest.to_json()
    }

    fn dependencies(&self) -> Vec<PathBuf> {
        self.0.dependencies.clone()
    }

    fn find_kernel(&self, name: &str) -> Option<usize> {
        self.0.find_kernel(name)
    }

    fn find_variable(&self, name: &str) -> Option<usize> {
        self.0.find_variable(name)
    }
}

/// The translation unless there are errors, and the diagnostics as JSON.
#[pyfunction]
fn translate(
    python: Python<'_>,
    name: &str,
    source: &str,
    options: Vec<OsString>,
) -> PyResult<(Option<Translation>, String)> {
    let translator = hosted::translator(options).map_err(PyValueError::new_err)?;
    let json = |all: &[Diagnostic]| serde_json::to_string(all).expect("they are plain data");
    Ok(match python.detach(|| translator.translate_source(name, source)) {
        Ok(translation) => {
            let warnings = json(&translation.warnings);
            (Some(Translation(translation)), warnings)
        }
        Err(error) => (None, json(&error.diagnostics)),
    })
}

/// Runs the command. `script` is the text of a file that does so again.
#[pyfunction]
fn run_command(program: PathBuf, arguments: Vec<OsString>, script: Vec<u8>) -> PyResult<u8> {
    hosted::Script { path: program.clone(), text: script }.stand_in();
    let status = cu2cl::cli::run([program.into()].into_iter().chain(arguments));
    // Rust does this only at the end of a `main` of its own.
    std::io::stdout().flush()?;
    Ok(status)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::launching::{Module, Stream, load_opencl};
    #[pymodule_export]
    use super::{Translation, run_command, translate};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
