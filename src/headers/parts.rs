//! Which parts of the library a file needs, and in what order.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

struct Part {
    path: &'static str,
    needs: Vec<&'static str>,
    after: Vec<usize>,
}

/// The parts in the order of their paths, and the names that they provide.
#[derive(Default)]
struct Catalogue {
    parts: Vec<Part>,
    names: FxHashMap<&'static str, Vec<usize>>,
    /// Each pattern with the text before its first `*`, which rules out most names quickly.
    patterns: Vec<(&'static str, WildMatch, usize)>,
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut files = super::files(&super::LIBRARY);
    files.iter_mut().for_each(|(_, text)| *text = opening(text));
    files.retain(|(_, text)| words(text, "provides").next().is_some());
    let index_of = |path| files.binary_search_by_key(&path, |&(path, _)| path).ok();
    let mut catalogue = Catalogue::default();
    for (index, &(path, text)) in files.iter().enumerate() {
        for name in words(text, "provides") {
            match name.split_once('*') {
                Some((prefix, _)) => catalogue.patterns.push((prefix, WildMatch::new(name), index)),
                None => catalogue.names.entry(name).or_default().push(index),
            }
        }
        let after = words(text, "after").filter_map(index_of).collect();
        catalogue.parts.push(Part { path, needs: words(text, "needs").collect(), after });
    }
    catalogue
});

/// The comments and directives that a part opens with, where its pragmas are.
fn opening(text: &'static str) -> &'static str {
    let mut is_continued = false;
    let is_opening = |line: &&str| {
        let belongs = is_continued || line.starts_with(['/', '#', '\n']);
        is_continued = line.ends_with("\\\n") && (is_continued || line.starts_with("#pragma"));
        belongs && !line.starts_with("#define")
    };
    &text[..text.split_inclusive('\n').take_while(is_opening).map(str::len).sum()]
}

/// The words of each `#pragma cu2cl VERB` line.
fn words(text: &'static str, verb: &'static str) -> impl Iterator<Item = &'static str> {
    text.split("#pragma cu2cl ").skip(1).filter_map(move |rest| rest.strip_prefix(verb)).flat_map(
        |rest| {
            let mut ends = rest.match_indices('\n').map(|(index, _)| index);
            let end = ends.find(|&end| !rest[..end].ends_with('\\')).unwrap_or(rest.len());
            rest[..end].split_whitespace().filter(|word| *word != "\\")
        },
    )
}

/// The parts that the names seen so far call for. A part is known by its index.
#[derive(Default)]
pub struct Selection<'a> {
    seen: FxHashSet<&'a str>,
    enabled: FxHashSet<&'a str>,
    wanted: FxHashSet<usize>,
    /// Wanted, and not yet handed out.
    waiting: Vec<usize>,
}

impl<'a> Selection<'a> {
    pub fn enable(&mut self, name: &'a str) {
        self.enabled.insert(name);
    }

    pub fn see(&mut self, name: &'a str) {
        if !self.seen.insert(name) {
            return;
        }
        let exact = CATALOGUE.names.get(name).into_iter().flatten();
        let matching = CATALOGUE
            .patterns
            .iter()
            .filter(|(prefix, pattern, _)| name.starts_with(prefix) && pattern.matches(name))
            .map(|(_, _, part)| part);
        self.waiting.extend(exact.chain(matching).filter(|&&part| self.wanted.insert(part)));
    }

    /// A part to read, with its path.
    pub fn next_part(&mut self) -> Option<(usize, &'static str)> {
        let is_open = |&part: &usize| {
            CATALOGUE.parts[part].needs.iter().all(|name| self.enabled.contains(name))
        };
        let part = self.waiting.swap_remove(self.waiting.iter().position(is_open)?);
        Some((part, CATALOGUE.parts[part].path))
    }

    /// All parts, each after those that it must follow.
    pub fn order() -> Vec<usize> {
        fn place(part: usize, placed: &mut [bool], order: &mut Vec<usize>) {
            if !std::mem::replace(&mut placed[part], true) {
                for &earlier in &CATALOGUE.parts[part].after {
                    place(earlier, placed, order);
                }
                order.push(part);
            }
        }
        let (mut placed, mut order) = (vec![false; CATALOGUE.parts.len()], Vec::new());
        (0..placed.len()).for_each(|part| place(part, &mut placed, &mut order));
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_has_its_pragmas_after_its_opening() {
        for (path, text) in crate::headers::files(&crate::headers::LIBRARY) {
            assert!(!text[opening(text).len()..].contains("#pragma cu2cl"), "{path}");
        }
    }

    #[test]
    fn each_part_comes_after_the_parts_that_it_names() {
        let order: Vec<_> = Selection::order().iter().map(|&i| CATALOGUE.parts[i].path).collect();
        for (place, path) in order.iter().enumerate() {
            for earlier in words(crate::headers::Folder::Library.read(path).unwrap(), "after") {
                assert!(order[..place].contains(&earlier), "{path} cannot follow {earlier}");
            }
        }
    }
}
