//! Cuts `src/headers/support` into its snippets, and checks their headings.

use std::collections::{BTreeMap, BTreeSet};

use crate::Outcome;
use crate::index::Snippet;
use crate::tables::Files;

const DOUBLES: &str = "+doubles";
const POSITION: &str = "+position";

/// The words of OpenCL C and PTX that ask for a work-item's position.
const POSITION_WORDS: &[&str] = &[
    "get_local_id",
    "get_local_size",
    "get_group_id",
    "get_num_groups",
    "get_global_id",
    "get_global_size",
    "laneid",
    "tid",
];

/// The words of a heading after the name, and the text below it.
type Sections = BTreeMap<&'static str, (Vec<&'static str>, &'static str)>;

/// Sorted by name.
pub fn read_all(support: Files) -> Outcome<Vec<Snippet>> {
    let mut sections = Sections::new();
    for section in support.into_values().flat_map(|text| text.leak().split("//@ ").skip(1)) {
        let (heading, text) = section.split_once('\n').unwrap_or((section, ""));
        let mut words = heading.split_whitespace();
        let name = words.next().ok_or("a snippet has no name")?;
        if sections.insert(name, (words.collect(), text.trim())).is_some() {
            return Err(format!("two snippets are called `{name}`").into());
        }
    }
    let snippets = sections.iter().map(|(&name, (heading, text))| {
        check(heading, text, &sections).map_err(|why| format!("the snippet `{name}` {why}"))?;
        let prerequisites = heading.iter().copied().filter(|word| sections.contains_key(word));
        let definitions = definitions(text);
        let macros = definitions.iter().filter_map(|words| words.first().copied());
        let macro_words: BTreeSet<_> = definitions.iter().flatten().copied().collect();
        Ok(Snippet {
            name,
            prerequisites: prerequisites.collect::<Vec<_>>().leak(),
            is_per_space: name.contains("$space"),
            needs_doubles: declares(name, DOUBLES, &sections),
            uses_position: declares(name, POSITION, &sections),
            macros: macros.collect::<Vec<_>>().leak(),
            macro_words: Vec::from_iter(macro_words).leak(),
            text,
        })
    });
    snippets.collect()
}

/// The words of each `#define`, the macro's name first. A `$space` is part of its word.
fn definitions(text: &str) -> Vec<Vec<&'static str>> {
    let lines = text.replace("\\\n", " ").leak().lines();
    let is_separator = |it: char| !it.is_ascii_alphanumeric() && !"_$".contains(it);
    let definitions = lines.filter_map(|line| line.trim_start().strip_prefix("#define"));
    definitions.map(|it| it.split(is_separator).filter(|word| !word.is_empty()).collect()).collect()
}

/// Whether its heading has this fact, or that of a snippet that it needs.
fn declares(name: &str, fact: &str, sections: &Sections) -> bool {
    let mut heading = sections.get(name).into_iter().flat_map(|(heading, _)| heading);
    heading.any(|&word| word == fact || declares(word, fact, sections))
}

/// The heading decides. This only catches a slip in it.
fn check(heading: &[&str], text: &str, sections: &Sections) -> Result<(), String> {
    let is_known = |word: &str| sections.contains_key(word) || [DOUBLES, POSITION].contains(&word);
    if let Some(word) = heading.iter().find(|word| !is_known(word)) {
        return Err(format!("lists `{word}`, which is no snippet, `{DOUBLES}` or `{POSITION}`"));
    }
    let code = text.lines().filter_map(|line| line.split("//").next());
    let words: Vec<_> =
        code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    let has_doubles = !words.contains(&"cl_khr_fp64")
        && words.iter().any(|word| word.trim_end_matches(char::is_numeric) == "double");
    let has_position = words.iter().any(|word| POSITION_WORDS.contains(word));
    for (is_due, fact) in [(has_doubles, DOUBLES), (has_position, POSITION)] {
        if is_due && !heading.contains(&fact) {
            return Err(format!("lacks `{fact}` in its heading"));
        }
    }
    Ok(())
}
