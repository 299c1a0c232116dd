//! Which of the crate's modules may use which.

use std::fs;
use std::path::Path;

use crate::harness::path;

/// A module may use only those before it.
const ORDER: &[&str] = &[
    "numbering",
    "operators",
    "source",
    "diagnostics",
    "settings",
    "manifest",
    "index",
    "tables",
    "headers",
    "marks",
    "lex",
    "outline",
    "preprocess",
    "syntax",
    "sema",
    "ir",
    "lower",
    "rewrite",
    "emit",
    "pipeline",
    "bindings",
    "api",
    "console",
    "cc",
    "check",
    "cli",
    "lib",
];
const FRONT_END: &[&str] = &["lex", "outline", "preprocess", "syntax", "sema", "lower"];
const BACK_END: &[&str] = &["ir", "rewrite", "emit", "manifest", "bindings"];

/// The names after `crate::` outside comments and tests, each with its file.
fn uses(place: &Path) -> Vec<(String, String)> {
    let name = place.file_stem().unwrap();
    // The bindings' embedded files are part of the user's crate.
    if name == "tests" || name == "embedded" {
        return Vec::new();
    }
    if place.is_dir() {
        return fs::read_dir(place).unwrap().flat_map(|it| uses(&it.unwrap().path())).collect();
    }
    if place.extension() != Some("rs".as_ref()) {
        return Vec::new();
    }
    let text = fs::read_to_string(place).unwrap();
    let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = code.collect::<Vec<_>>().join(" ");
    let mut found = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let group = rest.strip_prefix('{').map(|it| it.split_once('}').unwrap().0);
        for item in group.map_or(vec![rest], |it| it.split_terminator(',').collect()) {
            let name = item.trim().split(|it: char| !it.is_alphanumeric() && it != '_').next();
            found.push((name.unwrap().to_owned(), place.display().to_string()));
        }
    }
    found
}

#[test]
fn modules_use_only_earlier_ones_and_the_back_end_not_the_front() {
    let rank = |module: &str| ORDER.iter().position(|it| *it == module);
    let mut count = 0;
    for entry in fs::read_dir(path("src")).unwrap() {
        let place = entry.unwrap().path();
        let module = place.file_stem().unwrap().to_str().unwrap();
        for (used, file) in uses(&place) {
            assert!(rank(&used).is_some() && rank(&used) <= rank(module), "{file} uses {used}");
            assert!(
                !(BACK_END.contains(&module) && FRONT_END.contains(&&*used)),
                "{file} uses {used}"
            );
            count += 1;
        }
    }
    assert!(count > ORDER.len());
}
