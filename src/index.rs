//! The rows of the tables that `build/tables.rs` makes. Tables of pairs are sorted.
//!
//! - `INCLUDE` and `LIBRARY` have each file's text by its path, and `HOST` the host compiler's.
//! - `PARTS` has the library's parts in the order in which they are read. A part is known by its
//!   index there.
//! - `NAMES` has the parts that declare a name.
//! - `SNIPPETS` has the snippets of OpenCL C, sorted by name.

/// The embedded folders that `#include` can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Folder {
    Include,
    Library,
}

pub struct Part {
    pub path: &'static str,
    /// What a header must have enabled.
    pub needs: &'static [&'static str],
    /// The parts that are read whenever this one is.
    pub brings: &'static [usize],
}

pub struct Provider {
    /// The outermost namespace around the name.
    pub within: Option<&'static str>,
    pub part: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Snippet {
    pub name: &'static str,
    /// The names of the snippets that must precede it.
    pub prerequisites: &'static [&'static str],
    /// Its name has `$space`, so there is one for each address space.
    pub is_per_space: bool,
    /// It or a prerequisite has doubles, and does not test for them itself.
    pub needs_doubles: bool,
    /// It or a prerequisite asks which work-item runs it, in which group, or how many there are.
    pub uses_position: bool,
    /// The macros that it defines.
    pub macros: &'static [&'static str],
    /// The words of their definitions, names and parameters included.
    pub macro_words: &'static [&'static str],
    pub text: &'static str,
}

/// The values of a sorted table that have this key.
pub fn find<T>(table: &'static [(&str, T)], key: &str) -> impl Iterator<Item = &'static T> {
    let rest = &table[table.partition_point(|&(other, _)| other < key)..];
    rest.iter().take_while(move |&&(other, _)| other == key).map(|(_, value)| value)
}
