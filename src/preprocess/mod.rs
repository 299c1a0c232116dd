//! The C++ preprocessor.

mod tokens;

pub use tokens::{Comment, MacroUse, TokenRange, Tokens};
