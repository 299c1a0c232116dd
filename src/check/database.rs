//! Reads `compile_commands.json`, as CMake, Meson and Bear write it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::includes::Tree;
use super::project::{Unit, has_extension};
use crate::cc::{Language, list_item};

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The host compiler's options that bear on what a file means. Each takes a value, joined or not.
const HOST_OPTIONS: [&str; 7] = ["-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"];

/// The files that nvcc compiles, and the others that include its headers. No command is run.
pub fn units(path: &Path, more: &[String]) -> Result<Vec<Unit>> {
    let entries: Vec<Entry> = serde_json::from_slice(&fs::read(path)?)?;
    let (mut units, mut tree) = (Vec::new(), Tree::new(Vec::new()));
    // The paths in `more` start where we stand, and not in an entry's folder.
    let more = absolute_words(more)?;
    for Entry { directory, file, arguments, command } in entries {
        let words = arguments.or_else(|| shlex::split(&command?));
        let words = words.with_context(|| format!("{} has no command", file.display()))?;
        let directory = path.parent().unwrap_or(path).join(directory);
        let is_named =
            |word: &String, name: &str| Path::new(word).file_stem() == Some(name.as_ref());
        // A launcher such as ccache may come first.
        let nvcc = words.iter().take(2).position(|word| is_named(word, "nvcc"));
        let own = match nvcc {
            Some(index) => words[index + 1..].to_vec(),
            None if is_named(&words.first().cloned().unwrap_or_default(), "cu2cl") => {
                words.iter().skip(2).cloned().collect()
            }
            None if has_extension(&file, "cu c cc cpp cxx C") => from_host_command(&words, &file),
            None => continue,
        };
        let path = shortened(&directory.join(file));
        let words = [own, more.clone()].concat();
        let unit = Unit { path, directory, words };
        if nvcc.is_some() || uses_cuda(&unit, &mut tree) {
            units.push(unit);
        }
    }
    Ok(units)
}

/// Without `..`, and from the current folder if it lies there.
fn shortened(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|it| it.canonicalize().ok());
    let Some((folder, name)) = folder.zip(path.file_name()) else { return path.to_owned() };
    let here = std::env::current_dir().unwrap_or_default();
    folder.strip_prefix(here).unwrap_or(&folder).join(name)
}

/// One whose options cannot be read is kept, to be reported.
fn uses_cuda(unit: &Unit, tree: &mut Tree) -> bool {
    unit.options().ok().is_none_or(|options| {
        let source = tree.read(&unit.path, options.settings.include_directories.clone());
        source.includes_cuda || options.sources().any(|it| it.1 == Language::Cuda)
    })
}

/// A command of gcc's or clang's as one of nvcc's.
fn from_host_command(words: &[String], file: &Path) -> Vec<String> {
    let (mut own, mut rest) = (vec!["-forward-unknown-to-host-compiler".to_owned()], words.iter());
    while let Some(word) = rest.next() {
        let option = HOST_OPTIONS.iter().find_map(|name| Some((*name, word.strip_prefix(name)?)));
        match option {
            Some((_, joined)) if joined.starts_with('-') => {}
            Some((name, joined)) => {
                let value =
                    if joined.is_empty() { rest.next().map_or("", |it| it) } else { joined };
                match name {
                    "-iquote" | "-idirafter" => own.extend([name.to_owned(), value.to_owned()]),
                    _ => own.extend(list_item(name, value)),
                }
            }
            None if word == "-x" && rest.next().is_some_and(|it| it == "cuda") => {
                own.push("-x=cu".into())
            }
            None if word.starts_with("-std=") && word.contains("++") => own.push(word.clone()),
            None if let Some(arch) = word.strip_prefix("--cuda-gpu-arch=") => {
                own.push(format!("-arch={arch}"))
            }
            // Instruction sets and OpenMP decide what the headers declare.
            None if word.starts_with("-m") || word == "-fopenmp" => {
                own.push(format!("-Xcompiler={word}"))
            }
            None => {}
        }
    }
    own.extend(["-c".to_owned(), Path::new(".").join(file).to_string_lossy().into_owned()]);
    own
}

fn absolute_words(words: &[String]) -> Result<Vec<String>> {
    let mut absolute = words.to_vec();
    for (index, pair) in words.windows(2).enumerate() {
        if matches!(pair[0].as_str(), "-I" | "-isystem" | "-include")
            && Path::new(&pair[1]).exists()
        {
            absolute[index + 1] = std::path::absolute(&pair[1])?.to_string_lossy().into_owned();
        }
    }
    Ok(absolute)
}
