//! CUDA's runtime API on OpenCL, as C++ that the user's compiler builds once.
//!
//! `include/` has the headers that host code sees, and `source/` the runtime. [`library`] builds
//! what programs link, and [`cache`] keeps that and the headers between builds.

mod cache;
mod headers;
mod library;

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, include_dir};

use crate::cc::compiler::Compiler;
use cache::Cache;
pub use cache::private_temporary_folder;
use headers::headers;
pub use library::system_libraries;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/runtime/source");

type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct Runtime {
    /// Tells this runtime from that of any other release.
    version: String,
    cache: Cache,
    scratch: PathBuf,
}

impl Runtime {
    /// `scratch` is this build's own folder, which also serves when there is no cache.
    pub fn unpack(scratch: &Path) -> Result<Self> {
        let headers: Files =
            headers().into_iter().map(|(it, text)| (Path::new("include").join(it), text)).collect();
        let digest = digest(&(&headers, sources(), library::LOADER));
        let cache = Cache::open(&format!("runtime-{digest}"), &headers, scratch)?;
        let version = format!("cu2cl {} ({digest})", env!("CARGO_PKG_VERSION"));
        Ok(Self { version, cache, scratch: scratch.to_owned() })
    }

    pub fn include_directory(&self) -> PathBuf {
        self.cache.folder().join("include")
    }

    /// The static library, built to suit a program that has these flags.
    pub fn library(&self, compiler: &Compiler, host_flags: &[String]) -> Result<PathBuf> {
        let flags = library::relevant_flags(host_flags);
        // gcc and g++ differ in their first word alone, and can share a library.
        let version = compiler.output(compiler.command().arg("--version"))?;
        let version: Vec<_> = version.split(u8::is_ascii_whitespace).skip(1).collect();
        let name = format!("library-{}", digest(&(version, &flags)));
        let bytes = self.cache.get_or_make(&name, || library::build(self, compiler, &flags))?;
        write_files(&Files::from([("libcu2cl.a".into(), bytes)]), &self.scratch)?;
        Ok(self.scratch.join("libcu2cl.a"))
    }
}

/// Whether one of our headers spells this name.
pub fn declares(name: &str) -> bool {
    let is_part_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let spells =
        |text: &Vec<u8>| text.split(|it| !is_part_of_word(it)).any(|it| it == name.as_bytes());
    headers().values().any(spells)
}

pub fn write_headers(directory: &Path) -> Result<()> {
    write_files(&headers(), directory)
}

fn sources() -> Files {
    let mut files = Files::new();
    add_files(&mut files, &SOURCES, "source");
    files
}

fn add_files(files: &mut Files, directory: &Dir, prefix: &str) {
    for entry in directory.entries() {
        match entry {
            DirEntry::Dir(inner) => add_files(files, inner, prefix),
            DirEntry::File(file) => {
                _ = files.insert(Path::new(prefix).join(file.path()), file.contents().to_vec())
            }
        }
    }
}

fn write_files(files: &Files, directory: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, bytes)| {
        let path = directory.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(directory))
            .and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))
    })
}

fn digest(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
