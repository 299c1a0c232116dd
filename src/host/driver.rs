//! The steps of a build. A CUDA file becomes two objects: its host code, and its table of device
//! code. Files, and the runtime if it is not yet built, compile side by side.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, thread};

use anyhow::{Context, Result, ensure};

use super::compiler::Compiler;
use super::options::{Goal, Input, Language, Options};
use super::system_macros::SystemMacros;
use super::toolkit::Toolkit;
use super::{device_code, instances, table, text};
use crate::runtime::Runtime;

/// What `headers/include/cu2cl/predefined.h` tells the device pass, for the host's.
const CUDA_MACROS: [&str; 7] = [
    "-D__CUDACC__",
    "-D__CUDACC_VER_MAJOR__=13",
    "-D__CUDACC_VER_MINOR__=0",
    "-D__CUDACC_VER_BUILD__=88",
    "-D__CUDA_API_VER_MAJOR__=13",
    "-D__CUDA_API_VER_MINOR__=0",
    "-DCUDA_DOUBLE_MATH_FUNCTIONS",
];

/// Warnings that dropping the device's code would cause.
const QUIETED_WARNINGS: [&str; 6] = [
    "-Wno-unknown-pragmas",
    "-Wno-unused-function",
    "-Wno-unused-parameter",
    "-Wno-unused-variable",
    "-Wno-pedantic",
    "-Wno-unused-const-variable",
];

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
}

/// Where the runtime and its headers are.
enum Installation {
    Cache(Runtime),
    Toolkit(Toolkit),
}

pub fn build(options: &Options) -> Result<ExitCode> {
    ensure!(!options.inputs.is_empty(), "no input file\nhelp: `cu2cl cc --help` shows the usage");
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let compiler = Compiler::new(options.host_compiler.clone(), options.is_verbose);
    let installation = match Toolkit::own() {
        Some(toolkit) => Installation::Toolkit(toolkit),
        None => Installation::Cache(Runtime::unpack(scratch.path())?),
    };
    let driver = Driver { options, compiler, installation };

    let mut sources = Vec::new();
    for input in &options.inputs {
        if let Input::Source(path, language) = input {
            ensure!(path.is_file(), "there is no file {}", path.display());
            let folder = scratch.path().join(sources.len().to_string());
            fs::create_dir(&folder)?;
            sources.push(Source { path, language: *language, folder });
        }
    }
    let has_one_output =
        !matches!(options.goal, Goal::Compile | Goal::Preprocess) || sources.len() <= 1;
    ensure!(
        has_one_output || options.output.is_none(),
        "`-o` names one file, and there are several to write"
    );
    if let Some(output) = options.output.as_ref().and_then(|it| it.canonicalize().ok()) {
        let is_output = |source: &Source| source.path.canonicalize().is_ok_and(|it| it == output);
        ensure!(!sources.iter().any(is_output), "`-o` names the input file {}", output.display());
    }

    match options.goal {
        Goal::Preprocess => sources.iter().try_for_each(|source| driver.preprocess_only(source))?,
        Goal::Compile => {
            _ = in_parallel(&sources, |it| driver.compile_to(it, &driver.object_path(it)))?
        }
        Goal::Archive => driver.archive(&sources)?,
        Goal::DeviceLink => driver.device_link()?,
        _ => return driver.link(&sources),
    }
    Ok(ExitCode::SUCCESS)
}

impl Driver<'_> {
    fn output_or(&self, default: impl AsRef<Path>) -> PathBuf {
        self.options.output.clone().unwrap_or_else(|| self.options.output_directory.join(default))
    }

    fn object_path(&self, source: &Source) -> PathBuf {
        self.output_or(renamed(source.path, "o"))
    }

    fn command(&self, language: Language) -> Command {
        let mut command = self.compiler.command();
        command.args(self.options.standard_flag.iter().filter(|_| language != Language::C));
        command.args(&self.options.host_flags);
        command
    }

    /// A command that reads the source itself.
    fn reading_command(&self, source: &Source) -> Command {
        let mut command = self.command(source.language);
        let headers = match &self.installation {
            Installation::Cache(runtime) => runtime.include_directory(),
            Installation::Toolkit(toolkit) => toolkit.include_directory(),
        };
        // Ours come first, as a Makefile may also name the headers of a real toolkit.
        command.arg("-I").arg(&headers).args(["-D__NVCC__", "-D__CU2CL__"]);
        if source.language == Language::Cuda {
            command
                .args(CUDA_MACROS)
                .arg(format!("-D__CUDA_ARCH_LIST__={}", self.options.settings.arch));
            command.arg("-include").arg(headers.join("cuda_runtime.h"));
        }
        command.args(&self.options.preprocessor_flags);

        let flags = &self.options.dependency_flags;
        let lacks = |wanted: &str| flags.iter().all(|flag| flag != wanted);
        command.args(flags);
        if !lacks("-MD") || !lacks("-MMD") {
            if lacks("-MT") {
                command.arg("-MQ").arg(self.object_path(source));
            }
            if lacks("-MF") {
                command.arg("-MF").arg(self.object_path(source).with_extension("d"));
            }
        }
        command
            .args(["-x", if source.language == Language::C { "c" } else { "c++" }])
            .arg(source.path);
        command
    }

    fn preprocess_only(&self, source: &Source) -> Result<()> {
        let text = self.compiler.output(self.reading_command(source).arg("-E"))?;
        match &self.options.output {
            Some(path) => write(path, text),
            None => Ok(io::stdout().write_all(&text)?),
        }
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
        if source.language != Language::Cuda {
            return self.compiler.run(self.reading_command(source).args(["-c", "-o"]).arg(object));
        }
        let parts = self.compile_cuda(source)?;
        self.compiler
            .run(self.compiler.command().args(["-r", "-nostdlib", "-o"]).arg(object).args(parts))
    }

    fn compile_cuda(&self, source: &Source) -> Result<Vec<PathBuf>> {
        let preprocessed = self.compiler.output(self.reading_command(source).arg("-E"))?;
        // Two objects may share a module only if they were made from the same text in the same way.
        let mut hasher = DefaultHasher::new();
        (&preprocessed, fs::read(source.path)?, format!("{:?}", self.options)).hash(&mut hasher);
        let module = format!("__cu2cl_module_{:016x}", hasher.finish());

        let host = text::rewrite(&preprocessed, &module);
        let [host_text, host_object] =
            ["ii", "o"].map(|it| source.folder.join(renamed(source.path, it)));
        write(&host_text, &host.text)?;
        self.keep(source, "host.ii", &host.text)?;
        let mut command = self.command(Language::Cuda);
        // The instances are read from the object's symbols, so it must hold machine code.
        command
            .args(QUIETED_WARNINGS)
            .args(["-fno-lto", "-c", "-o"])
            .args([&host_object, &host_text]);
        self.compiler.run(&mut command)?;

        let mut object = fs::read(&host_object)?;
        let instances = instances::number_instances(&mut object, &host.sites)
            .with_context(|| source.path.display().to_string())?;
        write(&host_object, object)?;

        let read_system_macros = || {
            let text =
                self.compiler.output(self.reading_command(source).args(["-E", "-dD", "-w"]))?;
            Ok(SystemMacros::new(&text))
        };
        let settings = &self.options.settings;
        let mut targets =
            device_code::translate(source.path, settings, &instances, read_system_macros)?;
        for (code, extension) in targets.iter_mut().zip(["cl", "nvidia.cl"]) {
            if self.options.forbids_contraction {
                code.opencl.insert_str(0, "#pragma OPENCL FP_CONTRACT OFF\n");
            }
            self.keep(source, extension, code.opencl.as_bytes())?;
        }
        let table = table::write(&targets, &instances)?;
        Ok(vec![host_object, self.assemble_module(source, &module, &table)?])
    }

    /// Makes the object that defines a `__cu2cl_module`.
    fn assemble_module(&self, source: &Source, module: &str, table: &[u8]) -> Result<PathBuf> {
        let [data, assembly, object] =
            ["table", "table.s", "table.module"].map(|it| source.folder.join(it));
        write(&data, table)?;
        let path: String =
            data.as_os_str().as_encoded_bytes().iter().map(|it| format!("\\{it:03o}")).collect();
        let text = format!(
            ".data\n.balign 8\n.weak {module}\n.hidden {module}\n{module}:\n.quad 0\n\
             .incbin \"{path}\"\n.section .note.GNU-stack,\"\",%progbits\n"
        );
        write(&assembly, text)?;
        self.compiler.run(self.compiler.command().args(["-c", "-o"]).args([&object, &assembly]))?;
        Ok(object)
    }

    fn keep(&self, source: &Source, extension: &str, bytes: &[u8]) -> Result<()> {
        match self.options.keeps_files {
            true => {
                write(&self.options.keep_directory.join(renamed(source.path, extension)), bytes)
            }
            false => Ok(()),
        }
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
        let archive = self.output_or("a.a");
        // `ar` would add to an earlier archive.
        _ = fs::remove_file(&archive);
        self.compiler.run(Command::new("ar").arg("qcs").arg(archive).args(members))
    }

    /// Each object already holds its whole device code, so the result is empty.
    fn device_link(&self) -> Result<()> {
        let mut command = self.compiler.command();
        self.compiler.run(
            command.args(["-c", "-x", "c", "/dev/null", "-o"]).arg(self.output_or("a_dlink.o")),
        )
    }

    fn link(&self, sources: &[Source]) -> Result<ExitCode> {
        let (objects, runtime) = thread::scope(|scope| {
            let runtime = scope.spawn(|| self.runtime_arguments());
            (in_parallel(sources, |source| self.compile(source)), runtime.join().expect("no panic"))
        });
        let mut objects = objects?.into_iter();
        let program = self.output_or("a.out");
        let mut command = self.compiler.command();
        command.args(&self.options.host_flags).arg("-o").arg(&program);
        for input in &self.options.inputs {
            match input {
                Input::Source(..) => command.args(objects.next().unwrap_or_default()),
                Input::Linker(word) => command.arg(word),
            };
        }
        self.compiler.run(command.args(runtime?))?;

        let Some(arguments) = &self.options.run else { return Ok(ExitCode::SUCCESS) };
        let status = Command::new(Path::new(".").join(&program)).args(arguments).status();
        let status = status.with_context(|| format!("cannot run {}", program.display()))?;
        let code =
            status.code().with_context(|| format!("{} ended with {status}", program.display()))?;
        Ok(ExitCode::from(code as u8))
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
                arguments.extend(Runtime::system_libraries(host_flags).map(OsString::from));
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

/// Works on as many items at once as there are processors, and keeps their order.
fn in_parallel<T: Sync, R: Send>(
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
