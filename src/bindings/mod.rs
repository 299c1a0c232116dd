//! Host code that calls the translated kernels, written from the manifest.
//!
//! `embedded/` has the part of each language's bindings that is the same for all files: a
//! launcher that follows the file's plan, and knows no driver and no buffer of its own.

#[cfg(feature = "cli")]
pub mod c;
mod layout;
#[cfg(feature = "launch")]
pub mod loaded;
mod plan;
pub mod rust;

use rustc_hash::FxHashSet;

use crate::manifest::{Kernel, Parameter, ParameterKind};
use crate::numbering::Numbering;

/// Hands out identifiers that differ from each other and from a language's own words.
pub struct Names {
    taken: FxHashSet<String>,
    numbering: Numbering,
}

impl Names {
    /// Each list has words with spaces between.
    fn avoiding(lists: &[&str]) -> Self {
        let words = lists.iter().flat_map(|list| list.split_whitespace());
        Self { taken: words.map(String::from).collect(), numbering: Numbering::default() }
    }

    /// A free identifier that is as near to `hint` as can be.
    pub fn claim(&mut self, hint: &str) -> String {
        let mut base = hint.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        if base.is_empty() || base == "_" || base.starts_with(|it: char| it.is_ascii_digit()) {
            base.insert(0, 'n');
        }
        let is_taken = |name: &str| self.taken.contains(name);
        let near = [base.clone(), format!("{base}_")].into_iter().find(|name| !is_taken(name));
        let name = near.unwrap_or_else(|| self.numbering.next(&base, is_taken));
        self.taken.insert(name.clone());
        name
    }
}

/// The parameters for which the caller gives an argument. The bindings fill in the others.
fn given_parameters(kernel: &Kernel) -> impl Iterator<Item = &Parameter> {
    kernel.parameters.iter().filter(|parameter| {
        !matches!(
            parameter.kind,
            ParameterKind::DynamicShared | ParameterKind::State | ParameterKind::Variable { .. }
        )
    })
}

/// The user's text, fit to stand within a line comment.
fn remark(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\\' | '`'), " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_legal_and_distinct() {
        let mut names = Names::avoiding(&["fn"]);
        let hints = ["fn", "fn", "a-b", "a b", "2d", "", "x\"); evil(\""];
        let expected = ["fn_", "fn_2", "a_b", "a_b_", "n2d", "n", "x____evil__"];
        assert_eq!(hints.map(|hint| names.claim(hint)), expected);
    }
}
