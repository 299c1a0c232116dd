//! A source-to-source compiler from CUDA to OpenCL C.
#![allow(dead_code, unused_imports)]

mod diagnostics;
mod emit;
mod headers;
mod ir;
mod lex;
mod lower;
mod manifest;
mod preprocess;
mod rewrite;
mod sema;
mod settings;
mod source;
mod syntax;
