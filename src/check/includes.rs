//! Guesses from `#include` lines alone what a build file would say: where a source's headers are, and
//! whether it is CUDA.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::libraries;
use crate::headers::{Folder, Presence, known_header};
use crate::lex::scan;
use crate::preprocess::{IncludedName, included_names};

/// A project's files.
pub struct Tree {
    by_name: FxHashMap<OsString, Vec<PathBuf>>,
    texts: FxHashMap<PathBuf, Rc<Text>>,
}

struct Text {
    includes: Vec<IncludedName>,
    has_device_code: bool,
    has_launches: bool,
    /// It tests whether nvcc is reading it.
    asks_for_compiler: bool,
}

/// A source with all that it includes.
#[derive(Default)]
pub struct Source {
    /// For `-I`.
    pub directories: Vec<PathBuf>,
    /// By their real paths.
    pub included: Vec<PathBuf>,
    pub includes_cuda: bool,
    /// Only nvcc could compile it.
    pub needs_nvcc: bool,
}

impl Text {
    /// A file that cannot be scanned is reported when it is compiled.
    fn new(text: &str) -> Self {
        let arena = Bump::new();
        let lexemes = scan(&arena, text, 1, usize::MAX).map(|it| it.lexemes).unwrap_or_default();
        let lines = lexemes.chunk_by(|_, next| !next.starts_line);
        let mut code = lines.filter(|line| !line[0].is_hash()).flatten();
        Self {
            includes: included_names(text).collect(),
            has_device_code: code.any(|it| it.is("__global__") || it.is("__device__")),
            has_launches: lexemes
                .windows(3)
                .any(|it| !it[0].is("operator") && it[1].is("<<") && it[2].is("<")),
            asks_for_compiler: lexemes.iter().any(|it| it.is("__CUDACC__") || it.is("__NVCC__")),
        }
    }
}

impl Tree {
    pub fn new(files: Vec<PathBuf>) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for path in files {
            by_name.entry(path.file_name().unwrap_or_default().to_owned()).or_default().push(path);
        }
        Self { by_name, texts: FxHashMap::default() }
    }

    /// `directories` are known to be searched.
    pub fn read(&mut self, path: &Path, directories: Vec<PathBuf>) -> Source {
        let mut source = Source { directories, ..Source::default() };
        let mut seen = FxHashSet::from_iter(path.canonicalize());
        let mut pending = vec![path.to_owned()];
        while let Some(file) = pending.pop() {
            let text = self.text(&file);
            // The host compiler can take a kernel's declaration, and what is kept from it.
            source.needs_nvcc |= match file == path {
                true => text.has_launches || text.has_device_code && !text.asks_for_compiler,
                false => text.has_launches && !text.asks_for_compiler,
            };
            for IncludedName { name, is_quoted } in &text.includes {
                source.includes_cuda |= libraries::of_header(name).is_some();
                let beside = file.parent().filter(|_| *is_quoted).into_iter();
                let mut folders = beside.chain(source.directories.iter().map(PathBuf::as_path));
                let known = folders.find_map(|it| Some(it.join(name)).filter(|it| it.is_file()));
                let Some(header) = known.or_else(|| {
                    let folder = self.nearest_folder(name, path)?;
                    source.directories.push(folder.clone());
                    Some(folder.join(name))
                }) else {
                    continue;
                };
                if let Some(real) = header.canonicalize().ok().filter(|it| seen.insert(it.clone()))
                {
                    source.included.push(real);
                    pending.push(header);
                }
            }
        }
        source
    }

    /// A file that cannot be read is reported when it is compiled.
    fn text(&mut self, path: &Path) -> Rc<Text> {
        let read =
            || Rc::new(Text::new(&String::from_utf8_lossy(&fs::read(path).unwrap_or_default())));
        Rc::clone(self.texts.entry(path.to_owned()).or_insert_with(read))
    }

    /// Of the folders in which `name` is found, the one that is closest to `source`. A project's own
    /// `math.h` is meant only by those that stand beside it.
    fn nearest_folder(&self, name: &str, source: &Path) -> Option<PathBuf> {
        if Folder::Include.read(name).is_some()
            || known_header(name).is_some_and(|it| it.presence == Presence::Always)
        {
            return None;
        }
        let name = Path::new(name);
        let matches = self.by_name.get(name.file_name()?)?.iter().filter(|it| it.ends_with(name));
        let folders = matches.filter_map(|path| path.ancestors().nth(name.components().count()));
        let shared = |folder: &&Path| folder.iter().zip(source).take_while(|(a, b)| a == b).count();
        let nearest = folders.rev().max_by_key(shared)?;
        Some(if nearest == Path::new("") { ".".into() } else { nearest.to_owned() })
    }
}
