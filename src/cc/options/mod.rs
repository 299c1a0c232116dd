//! nvcc's command line.
//!
//! An option has a long and a short name. Its value is the next word, or follows `=`, or follows a
//! one-letter name directly. Most values are lists with commas.

pub mod borrowed;
mod names;
mod passed_on;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::devices;
use crate::preprocess::DEVICE_MACROS;
use crate::settings::Settings;
use crate::settings::suffix_macros;
use crate::source;
use names::{
    DEBUG_MACRO, IGNORED_SWITCHES, IGNORED_WITH_VALUE, MISSING_LIBRARIES, PROVIDED_LIBRARIES,
    WITH_MACRO, WITH_VALUE, is_among,
};
use values::{
    ALL_ARCHITECTURES, MAJOR_ARCHITECTURES, architecture, boolean, generated_architecture,
    language_of, search_path, split_list, split_words, standard,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Link,
    Compile,
    Archive,
    DeviceLink,
    Preprocess,
    /// `-M` and `-MM`.
    ListDependencies,
    Version,
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cuda,
    Cxx,
    C,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Input {
    Source(PathBuf, Language),
    /// An object, a library or a linker's option, whose order among the others matters.
    Linker(String),
}

/// Which included files a rule for Make lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Headers {
    All,
    NotSystem,
}

#[derive(Debug, Default)]
pub struct Dependencies {
    /// `None` if no rule is wanted.
    pub headers: Option<Headers>,
    pub file: Option<PathBuf>,
    /// As Make spells them.
    pub targets: Vec<String>,
    /// `-MP`.
    pub has_empty_rules: bool,
}

#[derive(Debug, Default)]
pub struct Options {
    pub goal: Goal,
    pub inputs: Vec<Input>,
    pub options_files: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub output_directory: PathBuf,
    pub settings: Settings,
    /// Each `__CUDA_ARCH__` that nvcc would compile for, ascending. There is at least one.
    pub architectures: Vec<u32>,
    /// That of `-arch`, or else of the first `-gencode`.
    pub first_architecture: u32,
    /// The macros that an architecture has for a suffix, as in `sm_90a`.
    suffix_macros: BTreeSet<(u32, String)>,
    pub host_compiler: Option<PathBuf>,
    /// For every run of the host compiler.
    pub host_flags: Vec<String>,
    /// Those of `-Xcompiler`, whose forced includes come before CUDA's header.
    pub passed_on_preprocessor_flags: Vec<String>,
    pub preprocessor_flags: Vec<String>,
    /// The macros by which CUDA files know of options.
    pub cuda_macros: BTreeSet<&'static str>,
    pub dependencies: Dependencies,
    pub warnings_are_errors: bool,
    /// `-std=…`, which C files do not get.
    pub standard_flag: Option<String>,
    /// Device code is translated at the link, with that of the other files.
    pub is_relocatable: bool,
    /// A file may launch the instances of kernel templates that another has made.
    pub shares_kernel_templates: bool,
    pub omits_runtime: bool,
    pub keeps_files: bool,
    pub keep_directory: PathBuf,
    pub is_verbose: bool,
    /// Only the first command for each source is shown, as the rest depend on its output.
    pub is_dry_run: bool,
    /// The program's arguments, if it is to be run.
    pub run: Option<Vec<String>>,
}

impl Options {
    /// The flags by which the pass for one architecture differs from the host's.
    pub fn device_flags(&self, arch: u32) -> Vec<String> {
        let [architecture, doubles] = DEVICE_MACROS;
        let own = self.suffix_macros.iter().filter(|it| it.0 == arch).map(|it| it.1.clone());
        let definitions = [format!("{architecture}={arch}"), doubles.to_owned()];
        definitions.into_iter().chain(own).map(|it| format!("-D{it}")).collect()
    }

    fn add_architecture(&mut self, name: &str) -> Result<()> {
        let arch = architecture(name)?;
        self.architectures.push(arch);
        self.suffix_macros.extend(suffix_macros(name, arch).into_iter().map(|it| (arch, it)));
        Ok(())
    }
}

/// The command line stands between the words of two variables.
pub fn parse(arguments: Vec<OsString>) -> Result<Options> {
    let text = |word: OsString| word.into_string().map_err(|it| anyhow!("{it:?} is not UTF-8"));
    let words_of = |variable| {
        let value = text(env::var_os(variable).unwrap_or_default());
        value.and_then(|it| split_words(&it)).with_context(|| format!("cannot read {variable}"))
    };
    let arguments = arguments.into_iter().map(text).collect::<Result<_>>()?;
    let parts = [words_of("NVCC_PREPEND_FLAGS")?, arguments, words_of("NVCC_APPEND_FLAGS")?];
    parse_words(parts.concat())
}

fn parse_words(words: Vec<String>) -> Result<Options> {
    Parser { words: words.into(), ..Parser::default() }.parse()
}

#[derive(Default)]
struct Parser {
    words: VecDeque<String>,
    /// Where relative paths start, if the words are not this process's own command line.
    directory: Option<PathBuf>,
    options: Options,
    language: Option<Language>,
    /// The last `-arch`.
    architecture: Option<String>,
    has_per_thread_stream: bool,
    only_lists_dependencies: bool,
    /// The words for the host compiler, as they were given.
    passed_on: Vec<String>,
    /// nvcc's own options for the preprocessor, with their values.
    preprocessor_options: Vec<(String, String)>,
    quote_directories: Vec<PathBuf>,
    system_directories: Vec<PathBuf>,
    last_directories: Vec<PathBuf>,
    /// The words of `-Xptxas`.
    assembler_words: Vec<String>,
    /// `-dopt`.
    optimises_debug_code: bool,
    runs: bool,
    run_arguments: Vec<String>,
    forwards_unknown: bool,
    unknown: Vec<String>,
}

impl Parser {
    fn parse(mut self) -> Result<Options> {
        while let Some(word) = self.words.pop_front() {
            self.word(&word)?;
        }
        self.finish()
    }

    fn word(&mut self, word: &str) -> Result<()> {
        if let Some(path) = word.strip_prefix('@') {
            return self.read_options_file(path);
        }
        if !word.starts_with('-') {
            self.options.inputs.push(Input::Linker(word.to_owned()));
            return Ok(());
        }
        if is_among(IGNORED_SWITCHES, word) || self.switch(word)? {
            return Ok(());
        }
        if let Some((_, name)) = WITH_MACRO.iter().find(|(switches, _)| is_among(switches, word)) {
            self.options.cuda_macros.insert(name);
            return Ok(());
        }
        let (name, joined) =
            word.split_once('=').map_or((word, None), |(name, it)| (name, Some(it)));
        let known = WITH_VALUE.iter().find(|(short, long)| name == *short || name == *long);
        if known.is_some() || is_among(IGNORED_WITH_VALUE, name) {
            let value = joined.map(str::to_owned).or_else(|| self.words.pop_front());
            let value = value.with_context(|| format!("`{name}` needs a value"))?;
            return known.map_or(Ok(()), |(short, _)| self.option(short, &value));
        }
        match word.split_at_checked(2) {
            Some((name @ ("-I" | "-D" | "-U" | "-L" | "-l" | "-O"), value)) => {
                self.option(name, value)
            }
            Some(("-t", threads)) if threads.parse::<u32>().is_ok() => Ok(()),
            _ => {
                self.unknown.push(word.to_owned());
                self.pass_on(word.to_owned());
                Ok(())
            }
        }
    }

    /// Whether the word is an option without a value.
    fn switch(&mut self, word: &str) -> Result<bool> {
        let options = &mut self.options;
        let dependencies = &mut options.dependencies;
        match word {
            "-c" | "--compile" => options.goal = Goal::Compile,
            "-dw" | "--device-w" => (options.goal, options.is_relocatable) = (Goal::Compile, false),
            "-dc" | "--device-c" => (options.goal, options.is_relocatable) = (Goal::Compile, true),
            "-link" | "--link" => options.goal = Goal::Link,
            "-lib" | "--lib" => options.goal = Goal::Archive,
            "-dlink" | "--device-link" => options.goal = Goal::DeviceLink,
            "-E" | "--preprocess" => options.goal = Goal::Preprocess,
            "-V" | "--version" => options.goal = Goal::Version,
            "-h" | "--help" => options.goal = Goal::Help,
            "-M" | "--generate-dependencies" => {
                (dependencies.headers, self.only_lists_dependencies) = (Some(Headers::All), true)
            }
            "-MM" | "--generate-nonsystem-dependencies" => {
                dependencies.headers = Some(Headers::NotSystem);
                self.only_lists_dependencies = true;
            }
            "-MD" | "--generate-dependencies-with-compile" => {
                dependencies.headers = Some(Headers::All)
            }
            "-MMD" | "--generate-nonsystem-dependencies-with-compile" => {
                dependencies.headers = Some(Headers::NotSystem)
            }
            "-MP" | "--generate-dependency-targets" => dependencies.has_empty_rules = true,
            "-noeh" | "--no-exceptions" => options.host_flags.push("-fno-exceptions".into()),
            "-g" | "--debug" => options.host_flags.push("-g".into()),
            "-pg" | "--profile" => options.host_flags.push("-pg".into()),
            "-w" | "--disable-warnings" => options.host_flags.push("-w".into()),
            "-O" => options.host_flags.push(word.into()),
            "-Wno-deprecated-declarations" | "--Wno-deprecated-declarations" => {
                options.host_flags.push("-Wno-deprecated-declarations".into())
            }
            "-shared" | "--shared" => options.inputs.push(Input::Linker("-shared".into())),
            "-use_fast_math" | "--use_fast_math" => options.settings.floats.fast_math = true,
            "--resumable" => options.settings.resumable = true,
            "-keep" | "--keep" | "-save-temps" | "--save-temps" => options.keeps_files = true,
            "-v" | "--verbose" => options.is_verbose = true,
            "-dryrun" | "--dryrun" => (options.is_dry_run, options.is_verbose) = (true, true),
            "-run" | "--run" => self.runs = true,
            _ if word.trim_start_matches('-').starts_with("forward-unknown-") => {
                self.forwards_unknown = true
            }
            "-ptx" | "--ptx" | "-cubin" | "--cubin" | "-fatbin" | "--fatbin" | "-cuda"
            | "--cuda" => {
                bail!(
                    "`{word}` asks for NVIDIA's own formats\nhelp: `cu2cl FILE -o FILE.cl` writes OpenCL C"
                )
            }
            "-m32" => bail!("`-m32` cannot be honoured: device pointers have 64 bits"),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn option(&mut self, name: &str, value: &str) -> Result<()> {
        let options = &mut self.options;
        match name {
            "-o" => options.output = Some(value.into()),
            "-odir" => options.output_directory = value.into(),
            "-keep-dir" => options.keep_directory = value.into(),
            "-ccbin" => options.host_compiler = Some(value.into()),
            "-O" => options.host_flags.push(format!("-O{value}")),
            "-MF" => options.dependencies.file = Some(value.into()),
            "-MT" => options.dependencies.targets.push(value.to_owned()),
            "-cudart" => {
                ensure!(
                    is_among("none shared static", value),
                    "`-cudart` is none, shared or static, not `{value}`"
                );
                options.omits_runtime = value == "none";
            }
            "-rdc" => options.is_relocatable = boolean(name, value)?,
            "-static-global-template-stub" => {
                options.shares_kernel_templates = !boolean(name, value)?
            }
            "-fmad" => options.settings.floats.fmad = Some(boolean(name, value)?),
            "-dopt" => self.optimises_debug_code = true,
            "-ftz" => options.settings.floats.ftz = Some(boolean(name, value)?),
            "-fp64" => {
                ensure!(
                    is_among("keep require demote", value),
                    "`--fp64` is keep, require or demote, not `{value}`"
                );
                options.settings.abilities.has_doubles = value == "require";
                options.settings.demote_fp64 = value == "demote";
            }
            "-prec-div" => options.settings.floats.prec_div = Some(boolean(name, value)?),
            "-prec-sqrt" => options.settings.floats.prec_sqrt = Some(boolean(name, value)?),
            "-default-stream" => {
                ensure!(
                    is_among("legacy null per-thread", value),
                    "`--default-stream` is legacy or per-thread, not `{value}`"
                );
                self.has_per_thread_stream = value == "per-thread";
            }
            "-ftemplate-depth" => options.host_flags.push(format!("{name}={value}")),
            "-m" => ensure!(value == "64", "`--machine {value}` cannot be honoured"),
            "-std" => {
                options.settings.standard = standard(value)?;
                // Our headers need C++11.
                let is_older = options.settings.standard < 201103;
                options.standard_flag =
                    Some(format!("-std={}", if is_older { "c++11" } else { value }));
            }
            "-x" => {
                self.language = Some(match value {
                    "cu" => Language::Cuda,
                    "c++" => Language::Cxx,
                    "c" => Language::C,
                    _ => bail!("`-x {value}` names no language; there are c, c++ and cu"),
                });
            }
            "-arch" => self.architecture = Some(value.to_owned()),
            "-gencode" => options.add_architecture(generated_architecture(value)?)?,
            _ => return split_list(value).iter().try_for_each(|item| self.list_item(name, item)),
        }
        Ok(())
    }

    fn list_item(&mut self, name: &str, item: &str) -> Result<()> {
        let inputs = &mut self.options.inputs;
        match name {
            "-optf" => self.read_options_file(item)?,
            "-run-args" => self.run_arguments.extend(split_words(item)?),
            "-Xcompiler" => split_words(item)?.into_iter().for_each(|word| self.pass_on(word)),
            "-Xcudafe" | "-Xcicc" => passed_on::require_harmless(name, item)?,
            "-Xptxas" => self.assembler_words.extend(split_words(item)?),
            "-Werror" => self.make_error(item),
            "-Xlinker" => inputs
                .extend(split_words(item)?.iter().map(|it| Input::Linker(format!("-Wl,{it}")))),
            "-l" if is_among(PROVIDED_LIBRARIES, item) => {}
            "-l" if self.directory.is_some() => {}
            "-l" if is_among(MISSING_LIBRARIES, item) => {
                // No `-Werror` applies: the link fails by itself if the library is needed.
                eprintln!("warning: there is no {item} for OpenCL; `-l{item}` is left out")
            }
            "-l" | "-L" => inputs.push(Input::Linker(format!("{name}{item}"))),
            _ => self.preprocessor_options.push((name.to_owned(), item.to_owned())),
        }
        Ok(())
    }

    fn make_error(&mut self, kind: &str) {
        match kind {
            "all-warnings" => {
                self.options.warnings_are_errors = true;
                self.options.host_flags.push("-Werror".into());
            }
            "deprecated-declarations" => self.options.host_flags.push(format!("-Werror={kind}")),
            // Warnings of NVIDIA's own, which cu2cl does not give.
            "cross-execution-space-call"
            | "default-stream-launch"
            | "ext-lambda-captures-this"
            | "missing-launch-bounds"
            | "reorder" => {}
            // CMake hands on the host compiler's `-Werror=…` with its other flags.
            _ => {
                self.unknown.push(format!("-Werror={kind}"));
                self.pass_on(format!("-Werror={kind}"));
            }
        }
    }

    /// Both the host's preprocessor and ours get these.
    fn preprocessor_flag(&mut self, name: &str, value: &str) {
        let value = &self.preprocessor_value(name, value);
        self.options.preprocessor_flags.extend([name.to_owned(), value.to_owned()]);
        let settings = &mut self.options.settings;
        match name {
            "-D" => {
                let (name, text) = value.split_once('=').unwrap_or((value, "1"));
                settings.macros.push((name.to_owned(), Some(text.to_owned())));
            }
            "-U" => settings.macros.push((value.to_owned(), None)),
            "-include" | "-imacros" => settings.forced_includes.push(value.into()),
            "-iquote" => self.quote_directories.push(value.into()),
            "-idirafter" => self.last_directories.push(value.into()),
            "-isystem" => self.system_directories.push(value.into()),
            _ => settings.include_directories.push(value.into()),
        }
    }

    fn read_options_file(&mut self, path: &str) -> Result<()> {
        let text = fs::read(self.path(path)).and_then(|bytes| source::decode(&bytes));
        let files = &mut self.options.options_files;
        files.push(path.into());
        ensure!(files.len() <= 1000, "the options file {path} includes itself");
        let text = text.with_context(|| format!("cannot read {path}"))?;
        let words = split_words(text.trim_start_matches('\u{feff}').replace('\r', " ").as_str())?;
        words.into_iter().rev().for_each(|word| self.words.push_front(word));
        Ok(())
    }

    fn finish(mut self) -> Result<Options> {
        if let Some(word) = self.unknown.first().filter(|_| !self.forwards_unknown) {
            bail!(
                "unknown option `{word}`\nhelp: `-Xcompiler {word}` passes it to the host compiler"
            );
        }
        for input in &mut self.options.inputs {
            if let Input::Linker(word) = input
                && let Some(language) = language_of(word, self.language)?
            {
                *input = Input::Source(word.as_str().into(), language);
            }
        }
        self.sort_out_passed_on()?;
        self.finish_preprocessor();
        self.finish_architectures()?;
        let options = &mut self.options;
        options.cuda_macros.retain(|&name| name != DEBUG_MACRO || !self.optimises_debug_code);
        // NVIDIA's tools contract only when they optimise, whatever `-fmad` says.
        if options.cuda_macros.contains(DEBUG_MACRO) {
            options.settings.floats.fmad = Some(false);
        }
        passed_on::check_assembler_words(&self.assembler_words, options.settings.floats)?;
        if self.only_lists_dependencies && !matches!(options.goal, Goal::Help | Goal::Version) {
            options.goal = Goal::ListDependencies;
        }
        options.warnings_are_errors &= options.host_flags.iter().all(|flag| flag != "-w");
        options.run = self.runs.then_some(self.run_arguments);
        Ok(self.options)
    }

    /// nvcc's own options follow those that it passes on, and so win.
    fn finish_preprocessor(&mut self) {
        let settings = &mut self.options.settings;
        settings.early_includes = std::mem::take(&mut settings.forced_includes);
        self.options.passed_on_preprocessor_flags =
            std::mem::take(&mut self.options.preprocessor_flags);
        for (name, value) in std::mem::take(&mut self.preprocessor_options) {
            self.preprocessor_flag(&name, &value);
        }
        if self.has_per_thread_stream {
            self.preprocessor_flag("-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
        }
        let has_environment = self.directory.is_none();
        let search_path = |name| if has_environment { search_path(name) } else { Vec::new() };
        let Options { settings, cuda_macros, is_relocatable, .. } = &mut self.options;
        cuda_macros.extend(is_relocatable.then_some("__CUDACC_RDC__"));
        // This is the host compiler's order.
        settings.include_directories = [
            &self.quote_directories[..],
            &settings.include_directories,
            &search_path("CPATH"),
            &self.system_directories,
            &search_path("CPLUS_INCLUDE_PATH"),
            &self.last_directories,
        ]
        .concat();
    }

    fn finish_architectures(&mut self) -> Result<()> {
        // Code for later architectures than the default tends to need tensor cores.
        let default = self.options.settings.arch;
        let options = &mut self.options;
        let generated = options.architectures.len();
        match self.architecture.as_deref() {
            Some("all") => options.architectures.extend(ALL_ARCHITECTURES),
            Some("all-major") => options.architectures.extend(MAJOR_ARCHITECTURES),
            Some("native") => options.architectures.extend(devices::nvidia_architectures()),
            Some(name) => options.add_architecture(name)?,
            None => {}
        }
        let architectures = &mut options.architectures;
        if architectures.is_empty() {
            architectures.push(default);
        }
        options.first_architecture = *architectures.get(generated).unwrap_or(&architectures[0]);
        architectures.sort_unstable();
        architectures.dedup();
        let architectures = architectures.iter().copied();
        let latest_plain = architectures.clone().filter(|&arch| arch <= default).max();
        self.options.settings.arch = latest_plain.or(architectures.min()).unwrap_or(default);
        self.options.settings.architectures.clone_from(&self.options.architectures);
        Ok(())
    }
}
