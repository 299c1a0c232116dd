//! `cu2cl check`: all that would keep a project from building with `cu2cl cc`, at once.
//!
//! [`project`] finds the files and their options, [`file`] tries both sides of each, [`needs`] reads
//! what the kernels ask of a device, and [`report`] ranks it all.

mod database;
mod file;
mod finding;
mod host;
mod includes;
mod libraries;
mod linking;
mod needs;
mod progress;
mod project;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cc;
use crate::settings::Target;
use needs::Device;
use progress::Progress;
pub use report::Report;

pub struct Request<'r> {
    /// Files, folders and compilation databases.
    pub inputs: &'r [PathBuf],
    /// nvcc's options, which every file gets after its own.
    pub words: Vec<String>,
    pub target: Target,
    /// As `cu2cl devices` numbers them.
    pub device: Option<usize>,
    pub skips_host: bool,
    /// Where to leave each file's OpenCL C.
    pub keep_directory: Option<&'r Path>,
    pub shows_progress: bool,
}

pub fn check(mut request: Request) -> Result<Report> {
    let device = request.device.map(Device::open).transpose()?;
    if device.as_ref().is_some_and(Device::is_nvidias) {
        request.target = Target::Nvidia;
    }
    let units = project::units(request.inputs, &request.words)?;
    ensure!(!units.is_empty(), "found no file that uses CUDA");
    let progress = Progress::new(units.len(), request.shows_progress);
    let mut files = cc::in_parallel(&units, |unit| {
        let outcome = file::check(unit, &request);
        progress.count(&unit.path);
        outcome
    })?;
    drop(progress);
    linking::resolve_across_files(&units, &mut files, &request);
    if let Some(folder) = request.keep_directory {
        keep(folder, &files)?;
    }
    Ok(Report::new(&units, files, device.as_ref(), request.skips_host))
}

/// Files of one name in several folders are told apart by their numbers.
fn keep(folder: &Path, files: &[file::Outcome]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (number, file) in files.iter().enumerate() {
        let Some(translation) = &file.translation else { continue };
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let path = folder.join(format!("{number}-{stem}.cl"));
        crate::console::output::replace(&path, translation.opencl.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
