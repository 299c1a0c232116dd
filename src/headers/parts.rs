//! Which parts of the library a file needs.

use rustc_hash::FxHashSet;
use wildmatch::WildMatch;

use super::index::{NAMES, PARTS, PATTERNS, find};

/// The parts that the names spelled so far call for.
#[derive(Default)]
pub struct Selection<'a> {
    seen: FxHashSet<&'a str>,
    enabled: FxHashSet<&'a str>,
    wanted: FxHashSet<usize>,
    /// Wanted, and not yet handed out.
    waiting: Vec<usize>,
}

impl<'a> Selection<'a> {
    #[cfg(test)]
    pub fn everything() -> Self {
        Self {
            seen: FxHashSet::default(),
            enabled: PARTS.iter().flat_map(|part| part.needs).copied().collect(),
            wanted: (0..PARTS.len()).collect(),
            waiting: (0..PARTS.len()).collect(),
        }
    }

    pub fn enable(&mut self, name: &'a str) {
        self.enabled.insert(name);
    }

    /// Calls for the parts that provide `name`.
    pub fn see(&mut self, name: &'a str) {
        if self.seen.insert(name) {
            let parts = find(NAMES, name).copied().chain(parts_by_pattern(name));
            self.waiting.extend(parts.filter(|&part| self.wanted.insert(part)));
        }
    }

    /// A part to read: its place in the order of all parts, and its path.
    pub fn next_part(&mut self) -> Option<(usize, &'static str)> {
        let is_open =
            |&part: &usize| PARTS[part].needs.iter().all(|name| self.enabled.contains(name));
        let part = self.waiting.swap_remove(self.waiting.iter().position(is_open)?);
        Some((part, PARTS[part].path))
    }
}

/// Each pattern has at least two letters before its first wildcard.
fn parts_by_pattern(name: &str) -> impl Iterator<Item = usize> {
    let opening = |text: &str| text.as_bytes().first_chunk::<2>().copied();
    let rest = &PATTERNS[PATTERNS.partition_point(|it| opening(it.prefix) < opening(name))..];
    rest.iter()
        .take_while(move |it| opening(it.prefix) == opening(name))
        .filter(|it| name.strip_prefix(it.prefix).is_some_and(|rest| rest.ends_with(it.suffix)))
        .filter(|it| WildMatch::new(it.glob).matches(name))
        .map(|it| it.part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_finds_its_part() {
        for pattern in PATTERNS {
            let name = pattern.glob.replace('*', "x");
            assert!(parts_by_pattern(&name).any(|part| part == pattern.part), "{}", pattern.glob);
        }
    }
}
