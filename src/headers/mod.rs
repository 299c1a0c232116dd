//! CUDA's headers and device library, as embedded source.
//!
//! - `include/` has CUDA's headers, for host and device alike. They hold macros only;
//!   `#pragma cu2cl enable NAME` in one opens the library parts that need `NAME`. Where
//!   `src/runtime/include` has a header of the same name, the host gets that one.
//! - `standard/` has what the device finds in place of the standard headers and of a compiler's own
//!   macros. `cu2cl/predefined.h` and `cuda_runtime.h` are read before the user's file.
//! - `library/` has the declarations, in CUDA, as many small parts: each `.h` file is one, and says
//!   `#pragma cu2cl needs NAME` if it belongs to a header. The build finds what each declares and
//!   uses, and so their order. A part is read only if the user spells one of its names, or another
//!   part that is read uses it. Of its declarations, only those whose names are spelled are kept.
//!   Parts see `cu2cl/predefined.h`, `__CU2CL_NVIDIA__` and `__CU2CL_FAST_MATH__` (0 or 1), and of
//!   the user's macros only those that decide the standard library's layouts. A user's declaration
//!   hides the library's, or replaces it if it is a function with the same parameters.
//!
//!   Each name is declared once for both sides. The host compiles the parts in `library/shared/`,
//!   which `shared/host/NAME.h` lists. Of a header's other parts it gets the types, the `constexpr`
//!   functions and the heads of other functions, as `build/host.rs` writes them.
//! - `support/` has OpenCL C for what CUDA cannot say, such as a vendor's fast path under `#if`.
//!   A line `//@ NAME [OTHER…]` opens a snippet and lists those that must precede it. It also lists
//!   `+doubles` if the snippet needs them, and `+position` if it asks for the work-item's indices.
//!
//! Marks, written `[[cu2cl::mark("argument")]]`, tie the library to the compiler. `src/marks`
//! describes them.

mod known;
mod parts;

pub use known::{KnownHeader, Presence, is_foreign_macro, is_own_macro, known_header};
#[cfg(test)]
pub use parts::all_parts;
pub use parts::parts_for;

pub use crate::index::{Folder, Snippet};
use crate::{index, tables};

impl Folder {
    /// The text of the file at `path`, whose components are joined by `/`.
    pub fn read(self, path: &str) -> Option<&'static str> {
        index::find(tables::files(self), path).next().copied()
    }
}

/// The snippet of `support/` that has this name.
pub fn snippet(name: &str) -> Option<&'static Snippet> {
    let all = tables::snippets();
    all.binary_search_by_key(&name, |snippet| snippet.name).ok().map(|index| &all[index])
}
