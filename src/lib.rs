//! A source-to-source compiler from CUDA to OpenCL C.
//!
//! [`Translator`] turns one `.cu` file into OpenCL C and a [`manifest`] of its kernels.
//! [`Build`] does so in a build script, and also writes a typed method for each kernel.
//!
//! ```
//! let cuda = "
//!     __global__ void saxpy(int n, float a, const float* x, float* y) {
//!         int i = blockIdx.x * blockDim.x + threadIdx.x;
//!         if (i < n) y[i] += a * x[i];
//!     }";
//! let translation = cu2cl::Translator::new().translate_source("saxpy.cu", cuda)?;
//! assert!(translation.opencl.contains("__kernel void saxpy("));
//! # Ok::<(), cu2cl::Error>(())
//! ```
//!
//! Each translation runs on a stack of its own, and a panic becomes an `internal` diagnostic.
//! To keep such a panic quiet, the first translation wraps the process's panic hook, which still
//! gets all other panics.
//!
//! Two features are on by default, and a build script needs neither. `cli` builds the `cu2cl`
//! command. `launch` adds the module of that name, which runs a source known only at run time.
#![warn(missing_docs)]

mod api;
mod bindings;
#[cfg(feature = "cli")]
mod cc;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod console;
mod diagnostics;
mod emit;
mod headers;
mod index;
mod ir;
mod lex;
mod lower;
pub mod manifest;
mod marks;
mod numbering;
mod operators;
mod outline;
mod pipeline;
mod preprocess;
mod rewrite;
mod sema;
mod settings;
mod source;
mod syntax;
mod tables;

pub use crate::api::builder::Build;
pub use crate::api::translator::Translator;
#[cfg(feature = "launch")]
#[doc(inline)]
pub use bindings::loaded as launch;
pub use diagnostics::{Diagnostic, Location, Note, Severity};
pub use pipeline::{Error, Translation};
pub use settings::Target;
