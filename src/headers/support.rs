//! The snippets of OpenCL C in `support/`.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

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

/// The text of the snippets and their prerequisites, once each and with blank lines between.
///
/// A request is a name as a mark spells it, and the address space that `$space` stands for. The
/// error is a name that no snippet has.
pub fn support(requests: &[(&str, &str)]) -> Result<String, String> {
    let (mut written, mut text) = (FxHashSet::default(), String::new());
    for (name, space) in requests {
        append(name, space, &mut written, &mut text)?;
    }
    Ok(text)
}

fn append(
    name: &str,
    space: &str,
    written: &mut FxHashSet<String>,
    text: &mut String,
) -> Result<(), String> {
    let full_name = name.replace("$space", space);
    let snippet = SNIPPETS.get(full_name.as_str()).or(SNIPPETS.get(name)).ok_or(name)?;
    if !written.insert(full_name) {
        return Ok(());
    }
    for prerequisite in &snippet.prerequisites {
        append(prerequisite, space, written, text)?;
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text.push_str(&snippet.text.replace("$space", space));
    text.push('\n');
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prerequisite_exists() {
        for name in SNIPPETS.keys() {
            assert_eq!(support(&[(name, "global")]).err(), None, "needed by {name}");
        }
    }
}
