//! The tables that `build/tables.rs` makes of the embedded files, as `index.rs` describes.

use crate::index::{Folder, Part, Provider, Snippet};

include!(concat!(env!("OUT_DIR"), "/headers.rs"));

pub fn files(folder: Folder) -> &'static [(&'static str, &'static str)] {
    match folder {
        Folder::Include => INCLUDE,
        Folder::Library => LIBRARY,
    }
}

pub const fn snippets() -> &'static [Snippet] {
    SNIPPETS
}
