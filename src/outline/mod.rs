//! What C++ shows of its structure before any name is looked up.

mod keywords;

pub use keywords::{Keywords, Word};
