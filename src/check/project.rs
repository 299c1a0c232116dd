//! Finds the files to check, each with the words of an nvcc command that would compile it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::database;
use super::includes::Tree;
use crate::cc::{Options, list_item, parse_in};

pub struct Unit {
    pub path: PathBuf,
    /// Where the relative paths among `words` start.
    pub directory: PathBuf,
    /// They name the file too.
    pub words: Vec<String>,
}

impl Unit {
    pub fn options(&self) -> Result<Options> {
        let mut options = parse_in(&self.directory, self.words.clone())?;
        let own = options.sources().find(|(path, _)| path.file_name() == self.path.file_name());
        let (_, language) = own.context("its command does not compile it")?;
        options.set_source(&self.path, language);
        Ok(options)
    }

    fn new(path: PathBuf, is_cuda: bool, own: &[PathBuf], words: &[String]) -> Result<Self> {
        let text = |path: &Path| {
            let text = path.to_str().with_context(|| format!("{path:?} is not UTF-8"))?;
            anyhow::Ok(if text.starts_with(['-', '@']) { format!("./{text}") } else { text.into() })
        };
        let mut words = words.to_vec();
        for folder in own {
            words.extend(list_item("-I", &text(folder)?));
        }
        words.extend(is_cuda.then(|| "-x=cu".into()));
        words.extend(["-c".into(), text(&path)?]);
        Ok(Self { path, directory: PathBuf::new(), words })
    }
}

pub fn units(inputs: &[PathBuf], words: &[String]) -> Result<Vec<Unit>> {
    let mut units = Vec::new();
    for input in inputs {
        ensure!(input.exists(), "there is no file or folder {}", input.display());
        if input.is_dir() {
            let (found, list) = (in_folder(input, words)?, input.join("compile_commands.json"));
            // A build's folder has no sources.
            units.extend(if found.is_empty() && list.is_file() {
                self::units(&[list], words)?
            } else {
                found
            });
        } else if has_extension(input, "json") {
            let read = database::units(input, words);
            units.extend(read.with_context(|| format!("cannot read {}", input.display()))?);
        } else {
            let is_cuda = !has_extension(input, HOST_SOURCES)
                || Tree::new(Vec::new()).read(input, Vec::new()).needs_nvcc;
            units.push(Unit::new(input.clone(), is_cuda, &[], words)?);
        }
    }
    let mut seen = FxHashSet::default();
    units.retain(|unit| seen.insert((unit.path.clone(), unit.words.clone())));
    Ok(units)
}

const HOST_SOURCES: &str = "c cc cpp cxx C";

pub fn has_extension(path: &Path, extensions: &str) -> bool {
    extensions.split(' ').any(|extension| path.extension() == Some(extension.as_ref()))
}

/// The sources that use CUDA, and that no other includes.
fn in_folder(folder: &Path, words: &[String]) -> Result<Vec<Unit>> {
    // CMake leaves sources of its own there.
    let is_projects = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "CMakeFiles")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_projects) {
        let path = entry?.into_path();
        let path = path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
        files.extend(path.is_file().then_some(path));
    }
    let mut tree = Tree::new(files.clone());
    files.retain(|path| has_extension(path, "cu") || has_extension(path, HOST_SOURCES));
    let sources: Vec<_> =
        files.into_iter().map(|path| (tree.read(&path, Vec::new()), path)).collect();
    let included: FxHashSet<_> = sources.iter().flat_map(|it| it.0.included.clone()).collect();
    let mut units = Vec::new();
    for (source, path) in sources {
        let is_cuda = has_extension(&path, "cu") || source.needs_nvcc;
        if (is_cuda || source.includes_cuda) && !included.contains(&path.canonicalize()?) {
            units.push(Unit::new(path, is_cuda, &source.directories, words)?);
        }
    }
    Ok(units)
}
