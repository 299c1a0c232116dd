//! Writes the output files together: all are complete on disk before any takes its place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Failure;
use crate::diagnostics::Code;

#[derive(Default)]
pub struct Outputs<'p> {
    files: Vec<(&'p Path, String)>,
}

impl<'p> Outputs<'p> {
    /// `-` is standard output.
    pub fn add(&mut self, path: &'p Path, text: String) {
        self.files.push((path, text));
    }

    /// Refuses to replace one of `inputs`.
    pub fn write(self, inputs: &[PathBuf]) -> Result<(), Failure> {
        let mut taken: Vec<_> = inputs.iter().map(|input| real_path(input)).collect();
        let (mut staged, mut streams) = (Vec::new(), Vec::new());
        for (path, text) in &self.files {
            if is_stream(path) {
                streams.push((path, text));
                continue;
            }
            let real = real_path(path);
            if taken.contains(&real) {
                let message = format!("`{}` is also an input or another output", path.display());
                return Err(Failure(Code::InvalidOption, message));
            }
            staged.push((
                stage(&real, text.as_bytes()).map_err(|it| failure(path, it))?,
                real.clone(),
            ));
            taken.push(real);
        }
        for (path, text) in streams {
            stream(path, text.as_bytes()).map_err(|error| failure(path, error))?;
        }
        for (file, path) in staged {
            file.persist(&path).map_err(|refusal| failure(&path, refusal.error))?;
        }
        Ok(())
    }
}

/// Writes one file, which is either replaced whole or left as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return stream(path, bytes);
    }
    let real = real_path(path);
    stage(&real, bytes)?.persist(&real)?;
    Ok(())
}

fn is_stream(path: &Path) -> bool {
    path == "-" || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// A symbolic link stays, and the file that it names is replaced.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// A temporary file beside `path`, with the permissions that `path` has or would get.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let directory = path.parent().unwrap_or(path);
    let mut file = tempfile::Builder::new().make_in(directory, |name| File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

/// Writes to what cannot be replaced: standard output, a pipe or a device.
fn stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path != "-" {
        return fs::write(path, bytes);
    }
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

fn failure(path: &Path, error: io::Error) -> Failure {
    let name = if path == "-" { "standard output".into() } else { format!("`{}`", path.display()) };
    Failure(Code::Io, format!("cannot write {name}: {error}"))
}
