//! Scopes, the lookup of names in them, and how entities are named in text.

mod access;
mod argument_dependent;
mod function_names;
pub mod lookup;
pub mod scopes;
mod spelling;
