//! The macros that the host compiler has and we lack: its own, and those of the system's headers.
//!
//! Both passes over a file must take the same branches. So when a condition tests an undefined
//! name, we adopt the host's definition, if that came from a header which we have passed over by
//! then. Adopting all of them instead would rename parts of our own library.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::source::{Provenance, Span};

/// What the host compiler saw when it preprocessed the same file.
#[derive(Debug, Default)]
pub struct HostMacros {
    pub inclusions: Vec<Inclusion>,
    /// By the macro's name, in order.
    pub changes: FxHashMap<String, Vec<Change>>,
}

#[derive(Debug)]
pub struct Inclusion {
    pub path: PathBuf,
    /// The index of the inclusion that it stands in.
    pub parent: Option<usize>,
    /// It belongs to the system or to the runtime.
    pub is_system: bool,
}

/// A `#define` or an `#undef`.
#[derive(Debug)]
pub struct Change {
    /// An index, or `None` for the compiler's own.
    pub inclusion: Option<usize>,
    /// All that follows `#define`.
    pub definition: Option<String>,
}

impl HostMacros {
    pub fn has_header(&self, name: &str) -> bool {
        self.inclusions.iter().any(|it| it.is_system && it.path.ends_with(name))
    }

    /// The last definition by the compiler itself or within a system header that `counts`.
    pub fn definition(&self, name: &str, counts: impl Fn(&Path) -> bool) -> Option<&str> {
        // These announce features, and without them a file takes a path that we can follow.
        if name == "__SIZEOF_INT128__" || name.starts_with("__cpp_") {
            return None;
        }
        let is_seen = |change: &&Change| {
            let around = std::iter::successors(change.inclusion, |&it| self.inclusions[it].parent);
            let mut around = around.map(|index| &self.inclusions[index]);
            change.inclusion.is_none() || around.any(|it| it.is_system && counts(&it.path))
        };
        self.changes.get(name)?.iter().rfind(is_seen)?.definition.as_deref()
    }
}

impl<'a> Preprocessor<'a, '_> {
    fn host_definition(&self, name: &str) -> Option<&str> {
        self.host_macros.as_ref()?.definition(name, |path| self.includes.has_passed_over(path))
    }

    /// An `#undef` does not reach a definition whose header is still to come.
    pub(super) fn renounce_host_macro(&mut self, name: &'a str) {
        if self.host_definition(name).is_some() {
            self.removed.insert(name);
        }
    }

    /// Whether `name` was undefined, and now has the host's definition.
    pub(super) fn adopt_host_macro(&mut self, name: &str) -> bool {
        if self.macros.contains_key(name) || self.removed.contains(name) || self.is_in_library() {
            return false;
        }
        let Some(definition) = self.host_definition(name) else { return false };
        let line = self.scan_line("<host compiler>", definition.to_owned(), Provenance::Library);
        self.define(&line, Span::default());
        self.macros.contains_key(name)
    }
}
