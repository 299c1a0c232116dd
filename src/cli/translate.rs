//! The translating command: each input on its own, and then all outputs together.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::arguments::Arguments;
use super::{misuse, nvcc};
use crate::cc::{self, Compiler};
use crate::console::depfile;
use crate::console::output::{Failure, Outputs};
use crate::diagnostics::{Code, Diagnostic};
use crate::pipeline::{self, Error, Input};
use crate::settings::Settings;

pub struct Job<'a> {
    arguments: &'a Arguments,
    settings: Settings,
    /// As nvcc would take the options, if the host compiler is to be asked.
    host_words: Option<Vec<String>>,
    /// Where the OpenCL C goes, if anywhere.
    output: Option<PathBuf>,
}

/// Whether an output's option names a folder, in which each input gets a file of its own name.
fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/")
}

fn place(option: Option<&Path>, input: &Path, extension: &str) -> Option<PathBuf> {
    let path = option?;
    let mut name = if input == "-" { "stdin".into() } else { input.file_stem()?.to_owned() };
    name.push(format!(".{extension}"));
    Some(if is_folder(path) { path.join(name) } else { path.to_owned() })
}

/// A name that we derive may be that of a file written by hand, as `k.h` beside `k.cu` is. Each kind
/// of output but a rule has an opening that stays the same.
fn require_earlier_output(path: &Path, text: &str) -> Result<(), Failure> {
    const OPENING: usize = 18;
    let existing = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
    let mut first_line = existing.iter().take_while(|&&byte| byte != b'\n');
    let is_rule = path.extension() == Some("d".as_ref()) && first_line.any(|&byte| byte == b':');
    if is_rule || existing.iter().zip(text.as_bytes()).take(OPENING).all(|(old, new)| old == new) {
        return Ok(());
    }
    let message = format!(
        "`{}` is in the way, and is no earlier output; name another folder",
        path.display()
    );
    Err(Failure(Code::InvalidOption, message))
}

impl<'a> Job<'a> {
    pub fn new(
        arguments: &'a Arguments,
        matches: &ArgMatches,
        nvccs: Vec<String>,
    ) -> Result<Self, clap::Error> {
        let Arguments { inputs, compilation, manifest, header, depfile, .. } = arguments;
        let words = compilation.nvcc_words(nvccs);
        let options = nvcc::parse(words.clone())?;
        let settings = arguments.settings(options.standalone_settings(), matches);
        let host_words =
            arguments.ask_host.then(|| [words, compilation.preprocessor_words(matches)].concat());
        let folder = Some(options.output_directory.join("")).filter(|it| it != Path::new(""));
        let named = arguments.output.clone().or(options.output).or(folder);
        let has_several = inputs.len() > 1;
        let default = if has_several { "./" } else { "-" };
        let output = named.or_else(|| header.is_none().then(|| default.into()));

        if inputs.iter().any(|it| it == "-") && (has_several || arguments.ask_host) {
            return Err(misuse(
                "standard input cannot be one of several inputs, or go to the host compiler",
            ));
        }
        if has_several && !(settings.kernels.is_empty() && settings.instances.is_empty()) {
            return Err(misuse("`--kernel` and `--instantiate` are for one input at a time"));
        }
        let places = [&output, manifest, header, depfile].into_iter().flatten();
        if let Some(path) = { places }.find(|path| has_several && !is_folder(path)) {
            return Err(misuse(format!(
                "each input gets an output of its own, and `{}` is not a folder\n\
                 help: name a folder, with `/` at its end if it is new",
                path.display()
            )));
        }
        Ok(Self { arguments, settings, host_words, output })
    }

    pub fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Result<(), Failure> {
        let (mut files, mut read) = (Vec::new(), Vec::new());
        for path in &self.arguments.inputs {
            let earlier = diagnostics.len();
            read.extend(self.translate(path, &mut files, diagnostics)?);
            if self.arguments.inputs.len() > 1 {
                diagnostics[earlier..].iter_mut().for_each(|it| it.attribute_to(path));
            }
        }
        if files.is_empty()
            || diagnostics.iter().any(Diagnostic::is_error) && !self.settings.keep_going
        {
            return Ok(());
        }
        let Arguments { manifest, header, depfile, support_header, .. } = self.arguments;
        let options = [&self.output, manifest, header, depfile, support_header];
        let named = || options.into_iter().flatten();
        for (path, text) in files.iter().filter(|(path, _)| named().all(|it| it != path)) {
            require_earlier_output(path, text)?;
        }
        for folder in named().filter(|it| is_folder(it)) {
            fs::create_dir_all(folder).map_err(|it| {
                Failure(Code::Io, format!("cannot make `{}`: {it}", folder.display()))
            })?;
        }
        let (paths, texts): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        let mut outputs = Outputs::default();
        paths.iter().zip(texts).for_each(|(path, text)| outputs.add(path, text));
        outputs.write(&read)
    }

    /// Adds what one input gives to `files`, and returns what it has read.
    fn translate(
        &self,
        path: &Path,
        files: &mut Vec<(PathBuf, String)>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Vec<PathBuf>, Failure> {
        let arguments = self.arguments;
        let piped = (path == "-").then(|| crate::preprocess::text_of(std::io::stdin())).transpose();
        let piped =
            piped.map_err(|it| Failure(Code::Io, format!("cannot read standard input: {it}")))?;
        let input = match &piped {
            Some(text) => Input::Text { name: "<stdin>", text },
            None => Input::File(path),
        };
        let host = self.host_words.as_ref().map(|words| ask_host(words, path)).transpose()?;
        let settings = &match host.as_ref().and_then(|host| host.settings.as_ref()) {
            Some(found) => with_instances_of(found, &self.settings),
            None => self.settings.clone(),
        };

        let first = files.len();
        let mut add = |option: &Option<PathBuf>, extension, text: &dyn Fn(&Path) -> String| {
            files.extend(
                place(option.as_deref(), path, extension).map(|it| (it.clone(), text(&it))),
            );
        };
        let mut dependencies;
        if arguments.only_preprocess || arguments.emit.is_some() {
            let (outcome, extension) = match arguments.emit {
                Some(pass) => (pipeline::ir_text(settings, input, pass), "ir"),
                None => (pipeline::preprocessed_text(settings, input, false), "ii"),
            };
            diagnostics.extend(outcome.diagnostics);
            dependencies = outcome.dependencies;
            let Some(text) = outcome.output else { return Ok(dependencies) };
            add(&self.output, extension, &|_| text.clone());
        } else {
            let translation = match pipeline::translate(settings, input) {
                Ok(translation) => {
                    diagnostics.extend(translation.warnings.clone());
                    translation
                }
                Err(Error { diagnostics: errors, partial, dependencies }) => {
                    diagnostics.extend(errors);
                    let Some(partial) = partial else { return Ok(dependencies) };
                    *partial
                }
            };
            add(&arguments.manifest, "json", &|_| translation.manifest.to_json());
            add(&arguments.header, "h", &|header| {
                let name = header.file_stem().unwrap_or_default().to_string_lossy();
                crate::bindings::c::header(&name, &translation)
            });
            add(&self.output, "cl", &|_| translation.opencl.clone());
            // All inputs share one.
            let shared = arguments.support_header.clone().zip(translation.support_header);
            files.extend(shared.filter(|header| !files.contains(header)));
            dependencies = translation.dependencies;
        }
        if let Some(depfile) = place(arguments.depfile.as_deref(), path, "d") {
            let targets = files[first..].iter().rev().map(|(path, _)| path.as_path());
            let rule = rule(targets, &dependencies)?;
            files.push((depfile, rule));
        }
        dependencies.extend(piped.map(|_| "/dev/stdin".into()));
        Ok(dependencies)
    }
}

fn ask_host(words: &[String], path: &Path) -> Result<cc::HostCode, Failure> {
    let asked = cc::parse_in("".as_ref(), words.to_vec()).and_then(|mut options| {
        options.set_source(path, cc::Language::Cuda);
        cc::try_host(&options, Compiler::new(options.host_compiler.clone(), false), false)
    });
    asked.map_err(|error| {
        Failure(
            Code::HostCompiler,
            format!("the host code of `{}` does not compile: {error:#}", path.display()),
        )
    })
}

/// The file is read as the host compiler reads it, and has the instances that it made.
fn with_instances_of(host: &Settings, own: &Settings) -> Settings {
    let made = host.instances.iter().filter(|request| request.contains('<'));
    Settings {
        instances: own.instances.iter().chain(made).cloned().collect(),
        only_requested_instances: true,
        host_compiler: host.host_compiler.clone(),
        ..own.clone()
    }
}

fn rule<'p>(
    outputs: impl Iterator<Item = &'p Path>,
    dependencies: &[PathBuf],
) -> Result<String, Failure> {
    let files: Vec<_> = outputs.filter(|path| *path != "-").collect();
    if files.is_empty() {
        let message = "`--depfile` needs an output file: give `-o`, `--header` or `--manifest`";
        return Err(Failure(Code::InvalidOption, message.into()));
    }
    let targets = files.into_iter().map(depfile::escape).collect::<Result<Vec<_>, _>>();
    let rule = targets.and_then(|targets| depfile::rule(&targets, dependencies, true));
    rule.map_err(|error| Failure(Code::Io, error.to_string()))
}
