//! The snippets of OpenCL C in `support/`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

struct Snippet {
    prerequisites: Vec<&'static str>,
    text: &'static str,
}

static SNIPPETS: LazyLock<FxHashMap<&str, Snippet>> = LazyLock::new(|| {
    let files = super::files(&super::SUPPORT);
    let sections = files.iter().flat_map(|(_, text)| text.split("//@ ").skip(1));
    let snippets = sections.filter_map(|section| {
        let (heading, text) = section.split_once('\n')?;
        let mut names = heading.split_whitespace();
        Some((names.next()?, Snippet { prerequisites: names.collect(), text: text.trim() }))
    });
    snippets.collect()
});

/// The names of the snippets that must precede the one called `name`, and its text.
pub fn snippet(name: &str) -> Option<(Vec<&'static str>, &'static str)> {
    SNIPPETS.get(name).map(|snippet| (snippet.prerequisites.clone(), snippet.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prerequisite_exists() {
        for (name, snippet) in SNIPPETS.iter() {
            for prerequisite in &snippet.prerequisites {
                assert!(SNIPPETS.contains_key(prerequisite), "{name} needs {prerequisite}");
            }
        }
    }
}
