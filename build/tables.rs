//! Indexes `src/headers` as sorted tables, so that a translation reads only the files that it needs.
//!
//! `src/headers/mod.rs` describes the folders, and `src/index.rs` the tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::OnceLock;

use bumpalo::Bump;
use walkdir::WalkDir;

use crate::declared::has;
use crate::index::{self, Folder, Snippet};
use crate::parts::Part;
use crate::{Outcome, host, parts, snippets};

/// Texts by their paths within one folder.
pub type Files = BTreeMap<String, String>;

type Table = Vec<(&'static str, &'static str)>;

// The preprocessor runs here too, to read the library. It needs only the files, and the marks
// the snippets.
static FILES: OnceLock<[Table; 2]> = OnceLock::new();
static SNIPPETS: OnceLock<Vec<Snippet>> = OnceLock::new();
pub static PARTS: &[index::Part] = &[];
pub static NAMES: &[(&str, index::Provider)] = &[];

pub fn files(folder: Folder) -> &'static [(&'static str, &'static str)] {
    FILES.get().map_or(&[], |tables| &tables[usize::from(folder == Folder::Library)])
}

pub fn snippets() -> &'static [Snippet] {
    SNIPPETS.get().map_or(&[], Vec::as_slice)
}

/// The tables, as Rust.
pub fn write() -> Outcome<String> {
    let (library, cudas) = (read("library")?, read("include")?);
    let mut include = read("standard")?;
    include.extend(cudas.clone());
    include.values_mut().for_each(|text| *text = with_definitions_deferred(text));
    let leak = |(path, text): (String, String)| (&*path.leak(), &*text.leak());
    FILES.get_or_init(|| [&include, &library].map(|it| it.clone().into_iter().map(leak).collect()));
    let support = snippets::read_all(read("support")?)?;
    SNIPPETS.get_or_init(|| support);
    let arena = Bump::new();
    let parts = parts::read_all(&arena, files(Folder::Library))?;
    let tables = [
        embedded("INCLUDE", &include),
        embedded("LIBRARY", &library),
        "#[cfg(feature = \"cli\")]\n".to_owned(),
        embedded("HOST", &host::headers(&cudas, &library, &parts)),
        table("PARTS", "Part", parts.iter().map(|part| part_row(part, &parts))),
        table("NAMES", "(&str, Provider)", name_rows(&parts)),
        table("SNIPPETS", "Snippet", snippets().iter().map(snippet_row)),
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

fn part_row(Part { path, needs, brings, .. }: &Part, parts: &[Part]) -> String {
    let brings: Vec<_> = (0..parts.len()).filter(|&it| brings.contains(parts[it].path)).collect();
    format!("Part {{ path: {path:?}, needs: &{needs:?}, brings: &{brings:?} }}")
}

fn name_rows(parts: &[Part]) -> Vec<String> {
    let mut rows = BTreeSet::new();
    // The name of a namespace calls for just one part that opens it, and for any `using namespace`.
    let mut openers = BTreeMap::new();
    let mut by_size: Vec<_> = parts.iter().enumerate().collect();
    by_size.sort_by_key(|(_, part)| (part.brings.len(), part.declarations.len()));
    for (index, part) in by_size {
        for declared in part.all_declarations() {
            let within = declared.scope.first().copied();
            rows.extend(declared.names.iter().map(|&(name, _)| (name, within, index)));
            let Some(last) = declared.scope.last() else { continue };
            openers.entry((*last, within, &part.needs[..])).or_insert(index);
            if has(declared.tokens, &["namespace"]) && has(declared.tokens, &["using"]) {
                rows.insert((*last, within, index));
            }
        }
    }
    for (&(name, within, needs), &index) in &openers {
        if needs.is_empty() || !openers.contains_key(&(name, within, &[][..])) {
            rows.insert((name, within, index));
        }
    }
    let row = |(name, within, part)| {
        format!("({name:?}, Provider {{ within: {within:?}, part: {part} }})")
    };
    rows.into_iter().map(row).collect()
}

fn snippet_row(snippet: &Snippet) -> String {
    ["prerequisites", "macros", "macro_words"].iter().fold(format!("{snippet:?}"), |row, list| {
        row.replacen(&format!("{list}: ["), &format!("{list}: &["), 1)
    })
}
