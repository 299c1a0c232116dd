//! The tables that `build/headers.rs` makes of the embedded files. Those of pairs are sorted.
//!
//! - `INCLUDE` and `LIBRARY` have each file's text, by its path.
//! - `PARTS` has the library's parts in the order in which they are read. A part is known by its
//!   index there.
//! - `NAMES` has the parts that provide a name, and `PATTERNS`, in order, the names with wildcards.
//! - `SNIPPETS` has the snippets of OpenCL C by name.

pub struct Part {
    pub path: &'static str,
    pub needs: &'static [&'static str],
}

pub struct Pattern {
    pub glob: &'static str,
    /// The text before the first `*` and after the last, which rule out most names quickly.
    pub prefix: &'static str,
    pub suffix: &'static str,
    pub part: usize,
}

pub struct Snippet {
    /// The names of the snippets that must precede it.
    pub prerequisites: &'static [&'static str],
    pub text: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// The values of a sorted table that have this key.
pub fn find<T>(table: &'static [(&str, T)], key: &str) -> impl Iterator<Item = &'static T> {
    let rest = &table[table.partition_point(|&(other, _)| other < key)..];
    rest.iter().take_while(move |&&(other, _)| other == key).map(|(_, value)| value)
}
