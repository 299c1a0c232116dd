//! The result of checking: concrete types, declarations and trees, with no template left.

pub mod program;
pub mod tree;
pub mod types;
pub mod walk;
