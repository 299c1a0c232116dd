//! The steps of a build. A CUDA file becomes two objects: its host code, and its table of device
//! code. Files, and the runtime if it is not yet built, compile side by side.

mod cuda_source;
mod dependencies;
mod outputs;
pub mod trial;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use super::compiler::Compiler;
use super::options::{Goal, Headers, Input, Language, Options};
use super::system_macros;
use super::toolkit::Toolkit;
use crate::cc::runtime::{self, Runtime};
use crate::console::{messages, output};
use crate::source;

struct Source<'o> {
    path: &'o Path,
    language: Language,
    /// For its intermediate files.
    folder: PathBuf,
}

struct Driver<'o> {
    options: &'o Options,
    compiler: Compiler,
    installation: Installation,
    scratch: &'o Path,
}

/// Where the runtime and its headers are.
enum Installation {
    Cache(Runtime),
    Toolkit(Toolkit),
}

pub fn build(options: &Options) -> Result<u8> {
    ensure!(!options.inputs.is_empty(), "no input file\nhelp: `cu2cl cc --help` shows the usage");
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let compiler = Compiler::new(options.host_compiler.clone(), options.is_verbose);
    let driver = Driver::new(options, compiler, scratch.path())?;

    let mut sources = Vec::new();
    for input in &options.inputs {
        if let Input::Source(path, language) = input {
            ensure!(path.is_file(), "there is no file {}", path.display());
            require_narrow_encoding(path)?;
            let folder = scratch.path().join(sources.len().to_string());
            fs::create_dir(&folder)?;
            sources.push(Source { path, language: *language, folder });
        }
    }
    if options.is_dry_run {
        sources.iter().for_each(|it| Compiler::show(driver.reading_command(it).arg("-E")));
        return Ok(0);
    }

    driver.check_outputs(&sources)?;
    if let Err(error) = driver.reach_goal(&sources) {
        // The host compiler's messages do not name this cause.
        for source in &sources {
            let files = driver.files_read(source, Headers::All)?;
            files.iter().try_for_each(|path| require_narrow_encoding(path))?;
        }
        return Err(error);
    }
    driver.write_rules(&sources)?;
    match &options.run {
        Some(arguments) if options.goal == Goal::Link => run(&driver.output_path(), arguments),
        _ => Ok(0),
    }
}

fn require_narrow_encoding(path: &Path) -> Result<()> {
    let text = fs::read(path).and_then(|bytes| source::decode(&bytes));
    text.map(drop).with_context(|| format!("cannot read `{}`", path.display()))
}

fn run(program: &Path, arguments: &[String]) -> Result<u8> {
    let status = Command::new(Path::new(".").join(program)).args(arguments).status();
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    let code =
        status.code().with_context(|| format!("{} ended with {status}", program.display()))?;
    Ok(code as u8)
}

impl<'o> Driver<'o> {
    fn new(options: &'o Options, compiler: Compiler, scratch: &'o Path) -> Result<Self> {
        let installation = match Toolkit::own() {
            Some(toolkit) => Installation::Toolkit(toolkit),
            None => Installation::Cache(Runtime::unpack(scratch)?),
        };
        Ok(Self { options, compiler, installation, scratch })
    }

    fn reach_goal(&self, sources: &[Source]) -> Result<()> {
        match self.options.goal {
            Goal::Preprocess => sources.iter().try_for_each(|source| self.preprocess_only(source)),
            Goal::Compile => {
                in_parallel(sources, |it| self.compile_to(it, &self.object_path(it))).map(drop)
            }
            Goal::Archive => self.archive(sources),
            Goal::DeviceLink => self.device_link(sources),
            Goal::Link => self.link(sources),
            Goal::ListDependencies | Goal::Help | Goal::Version => Ok(()),
        }
    }

    /// Serves `-Werror all-warnings`, for the warnings that are not the host compiler's.
    fn require_no_warnings(&self) -> Result<()> {
        ensure!(
            !self.options.warnings_are_errors || !messages::has_warned(),
            "there were warnings, and `-Werror all-warnings` makes them errors"
        );
        Ok(())
    }

    fn headers(&self) -> PathBuf {
        match &self.installation {
            Installation::Cache(runtime) => runtime.include_directory(),
            Installation::Toolkit(toolkit) => toolkit.include_directory(),
        }
    }

    fn command(&self, language: Language) -> Command {
        let mut command = self.compiler.command();
        command.args(self.options.standard_flag.iter().filter(|_| language != Language::C));
        command.args(&self.options.host_flags);
        command
    }

    /// A command with all the options that bear on the preprocessor, and no file.
    fn preprocessing_command(&self, language: Language) -> Command {
        let mut command = self.command(language);
        let headers = self.headers();
        // Ours come first, as a Makefile may also name the headers of a real toolkit.
        command.arg("-I").arg(&headers).args(["-D__NVCC__", "-D__CU2CL__"]);
        let mut runtime = Vec::new();
        if language == Language::Cuda {
            command.args(system_macros::cuda_flags(self.options));
            command.args(self.options.cuda_macros.iter().map(|name| format!("-D{name}")));
            runtime.extend(["-include".into(), headers.join("cuda_runtime.h")]);
        }
        let Options { passed_on_preprocessor_flags, preprocessor_flags, .. } = self.options;
        command.args(passed_on_preprocessor_flags).args(runtime).args(preprocessor_flags);
        command
    }

    /// A command that reads the source itself.
    fn reading_command(&self, source: &Source) -> Command {
        let mut command = self.preprocessing_command(source.language);
        let language = if source.language == Language::C { "c" } else { "c++" };
        command.args(["-x", language]).arg(source.path);
        command
    }

    /// As under nvcc, a CUDA file is read for the first architecture that is named.
    fn preprocess_only(&self, source: &Source) -> Result<()> {
        let mut command = self.reading_command(source);
        if source.language == Language::Cuda {
            command.args(self.options.device_flags(self.options.first_architecture));
        }
        let text = self.compiler.output(command.arg("-E"))?;
        replace(&self.output_path(), &text)
    }

    fn compile(&self, source: &Source) -> Result<Vec<PathBuf>> {
        if source.language == Language::Cuda {
            return self.compile_cuda(source);
        }
        let object = source.folder.join(renamed(source.path, "o"));
        self.compile_to(source, &object)?;
        Ok(vec![object])
    }

    fn compile_to(&self, source: &Source, object: &Path) -> Result<()> {
        let mut command;
        if source.language == Language::Cuda {
            command = self.compiler.command();
            command.args(["-r", "-nostdlib"]).args(self.compile_cuda(source)?);
            self.require_no_warnings()?;
        } else {
            command = self.reading_command(source);
            command.arg("-c");
        }
        self.make(object, |path| self.compiler.run(command.arg("-o").arg(path)))
    }

    fn archive(&self, sources: &[Source]) -> Result<()> {
        let mut members = in_parallel(sources, |source| {
            let object = source.folder.join(renamed(source.path, "member.o"));
            self.compile_to(source, &object).map(|()| object)
        })?;
        members.extend(self.options.inputs.iter().filter_map(|input| match input {
            Input::Linker(word) if !word.starts_with('-') => Some(word.into()),
            _ => None,
        }));
        let archive = self.scratch.join("archive.a");
        self.compiler.run(Command::new("ar").arg("qcs").arg(&archive).args(members))?;
        replace(&self.output_path(), &fs::read(archive)?)
    }

    /// The inputs in order, with each source's objects in its place.
    fn link_inputs(&self, objects: Vec<Vec<PathBuf>>) -> Vec<String> {
        let mut objects = objects.into_iter();
        let words = |input: &Input| match input {
            Input::Source(..) => {
                objects.next().into_iter().flatten().map(|it| it.display().to_string()).collect()
            }
            Input::Linker(word) => vec![word.clone()],
        };
        self.options.inputs.iter().flat_map(words).collect()
    }

    fn device_link(&self, sources: &[Source]) -> Result<()> {
        let inputs = self.link_inputs(in_parallel(sources, |source| self.compile(source))?);
        let object = self
            .link_device_code(&inputs)?
            .map_or_else(|| self.assemble(self.scratch, ".data\n", &[]), Ok)?;
        self.require_no_warnings()?;
        replace(&self.output_path(), &fs::read(object)?)
    }

    fn link(&self, sources: &[Source]) -> Result<()> {
        let (objects, runtime) = thread::scope(|scope| {
            let runtime = scope.spawn(|| self.runtime_arguments());
            (in_parallel(sources, |source| self.compile(source)), runtime.join().expect("no panic"))
        });
        let inputs = self.link_inputs(objects?);
        let mut command = self.compiler.command();
        command.args(&self.options.host_flags).args(self.link_device_code(&inputs)?);
        command.args(inputs).args(runtime?);
        self.require_no_warnings()?;
        self.make(&self.output_path(), |path| self.compiler.run(command.arg("-o").arg(path)))
    }

    fn runtime_arguments(&self) -> Result<Vec<OsString>> {
        let Options { host_flags, omits_runtime, .. } = self.options;
        let mut arguments = Vec::new();
        match &self.installation {
            Installation::Toolkit(toolkit) => {
                arguments.push(toolkit.library_flag().into());
                arguments.extend((!omits_runtime).then(|| "-lcudart_static".into()));
            }
            Installation::Cache(_) if *omits_runtime => {}
            Installation::Cache(runtime) => {
                arguments.push(runtime.library(&self.compiler, host_flags)?.into());
                arguments.extend(runtime::system_libraries(host_flags).map(OsString::from));
            }
        }
        Ok(arguments)
    }
}

/// The file's name, without its folder, with another extension.
fn renamed(path: &Path, extension: &str) -> PathBuf {
    Path::new(path.file_name().unwrap_or_default()).with_extension(extension)
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes an output, so that a failure leaves an earlier one as it was.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    output::replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Works on as many items at once as there are processors, and keeps their order.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let count = thread::available_parallelism().map_or(1, NonZero::get).min(items.len());
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no panic")).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
