//! Indexes `src/headers` as sorted tables, so that a translation reads only the files that it needs.
//!
//! `src/headers/mod.rs` describes the folders, and `src/headers/index.rs` the tables.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use walkdir::WalkDir;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Texts by their paths within one folder.
type Files = BTreeMap<String, String>;

/// The tables, as Rust.
pub fn index() -> Outcome<String> {
    let library = read("library")?;
    let mut include = read("include")?;
    include.values_mut().for_each(|text| *text = with_definitions_deferred(text));
    let tables = [
        embedded("INCLUDE", &include),
        embedded("LIBRARY", &library),
        parts(&library)?,
        snippets(&read("support")?),
    ];
    Ok(tables.concat())
}

fn read(folder: &str) -> Outcome<Files> {
    let root = Path::new("src/headers").join(folder);
    let mut files = Files::new();
    for entry in WalkDir::new(&root) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            files.insert(name, std::fs::read_to_string(path)?.replace("\r\n", "\n"));
        }
    }
    Ok(files)
}

fn table(name: &str, row_type: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("    {row},\n")).collect();
    format!("pub static {name}: &[{row_type}] = &[\n{rows}];\n")
}

fn embedded(name: &str, files: &Files) -> String {
    table(name, "(&str, &str)", files.iter().map(|file| format!("{file:?}")))
}

/// Wraps each run of one-line `#define`s as `src/preprocess/deferred.rs` expects.
fn with_definitions_deferred(text: &str) -> String {
    let is_definition = |line: &str| line.starts_with("#define ") && !line.ends_with('\\');
    let lines: Vec<_> =
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")).collect();
    let runs = lines.chunk_by(|one, next| is_definition(one) == is_definition(next));
    runs.map(|run| match is_definition(run[0]) {
        true => format!("#pragma cu2cl defer R\"defer(\n{}\n)defer\"\n", run.join("\n")),
        false => run.join("\n") + "\n",
    })
    .collect()
}

fn parts(library: &Files) -> Outcome<String> {
    let mut order = Vec::new();
    for (path, _) in library.iter().filter(|(_, text)| !words(text, "provides").is_empty()) {
        place(path, library, &mut Vec::new(), &mut order)?;
    }
    let parts = order.iter().map(|&path| {
        format!("Part {{ path: {path:?}, needs: &{:?} }}", words(&library[path], "needs"))
    });
    let provided = order.iter().enumerate().flat_map(|(part, &path)| {
        words(&library[path], "provides").into_iter().map(move |name| (name, part))
    });
    let (mut patterns, mut names): (Vec<_>, _) = provided.partition(|(name, _)| name.contains('*'));
    patterns.sort();
    names.sort();
    let patterns = patterns.iter().map(|(glob, part)| {
        let (prefix, suffix) = (glob.split('*').next(), glob.rsplit('*').next());
        let (prefix, suffix) = (prefix.unwrap_or_default(), suffix.unwrap_or_default());
        format!(
            "Pattern {{ glob: {glob:?}, prefix: {prefix:?}, suffix: {suffix:?}, part: {part} }}"
        )
    });
    let tables = [
        table("PARTS", "Part", parts),
        table("NAMES", "(&str, usize)", names.iter().map(|row| format!("{row:?}"))),
        table("PATTERNS", "Pattern", patterns),
    ];
    Ok(tables.concat())
}

/// Adds a part to `order`, after those that it must follow. `waiting` are the parts that follow it.
fn place<'l>(
    path: &str,
    library: &'l Files,
    waiting: &mut Vec<&'l str>,
    order: &mut Vec<&'l str>,
) -> Outcome<()> {
    let (path, text) = library.get_key_value(path).ok_or(format!("there is no part {path}"))?;
    if waiting.contains(&path.as_str()) {
        return Err(format!("the part {path} would have to follow itself").into());
    }
    if !order.contains(&path.as_str()) {
        waiting.push(path);
        for earlier in words(text, "after") {
            place(&earlier, library, waiting, order)?;
        }
        order.extend(waiting.pop());
    }
    Ok(())
}

/// The words of each `#pragma cu2cl VERB` line.
fn words(text: &str, verb: &str) -> Vec<String> {
    let (text, opening) = (text.replace("\\\n", " "), format!("#pragma cu2cl {verb} "));
    let lists = text.lines().filter_map(|line| line.strip_prefix(&opening));
    lists.flat_map(str::split_whitespace).map(str::to_owned).collect()
}

fn snippets(support: &Files) -> String {
    let sections = support.values().flat_map(|text| text.split("//@ ").skip(1));
    let rows = sections.filter_map(|section| {
        let (heading, text) = section.split_once('\n')?;
        let names: Vec<_> = heading.split_whitespace().collect();
        let (name, prerequisites) = names.split_first()?;
        let text = text.trim();
        Some((
            *name,
            format!("({name:?}, Snippet {{ prerequisites: &{prerequisites:?}, text: {text:?} }})"),
        ))
    });
    table("SNIPPETS", "(&str, Snippet)", rows.collect::<BTreeMap<_, _>>().into_values())
}
