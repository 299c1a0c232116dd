//! Runs the host compiler over one source without building anything, for the commands that only
//! want to know what it makes of it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use object::{Object, ObjectSymbol};
use tempfile::TempDir;

use super::{Driver, Source};
use crate::cc::compiler::Compiler;
use crate::cc::device_code;
use crate::cc::options::{Language, Options};
use crate::settings::Settings;

/// A source that the host compiler has compiled.
pub struct HostCode {
    /// Of a CUDA file: those with which `cc` would translate it.
    pub settings: Option<Settings>,
    /// What the link must find.
    pub undefined_symbols: Vec<String>,
    /// It may hold the headers that `settings` lead to.
    _scratch: TempDir,
}

/// Compiles the first source of `options`, with the host compiler's messages going where `compiler`
/// sends them. If it `compares_layouts`, a type that the two sides lay out differently is an error.
pub fn try_host(options: &Options, compiler: Compiler, compares_layouts: bool) -> Result<HostCode> {
    let Some((path, language)) = options.sources().next() else { bail!("no input file") };
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let driver = Driver::new(options, compiler, scratch.path())?;
    let source = Source { path, language, folder: scratch.path().to_owned() };
    let (object, settings) = match language {
        Language::Cuda => {
            let host = driver.compile_host_side(&source)?;
            let inputs = [(host.settings.arch, crate::pipeline::Input::File(path))];
            let mut versions = device_code::versions(&inputs, &host.settings, &host.instances);
            if compares_layouts {
                driver.compare_layouts(&source, &host.text, &versions, &host.instances)?;
            }
            (host.object, Some(versions.remove(0).settings))
        }
        _ => (driver.compile(&source)?.remove(0), None),
    };
    Ok(HostCode { settings, undefined_symbols: undefined_symbols(object)?, _scratch: scratch })
}

fn undefined_symbols(object: PathBuf) -> Result<Vec<String>> {
    let bytes = fs::read(object)?;
    let file = object::File::parse(&*bytes).context("cannot read the host compiler's object")?;
    let undefined = file.symbols().filter(ObjectSymbol::is_undefined);
    Ok(undefined.filter_map(|symbol| symbol.name().ok()).map(str::to_owned).collect())
}
