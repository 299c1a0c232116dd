//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;

use crate::cc::list_item;
use crate::console::messages::MessageFormat;
use crate::rewrite::Pass;
use crate::settings::{Settings, Target};

const EXAMPLES: &str = "\
nvcc's spellings work too, such as -arch=sm_80, -std=c++17 and -O3. With several inputs, each option
for an output names a folder.

Examples:
  cu2cl saxpy.cu -o saxpy.cl --manifest saxpy.json
  cu2cl reduce.cu -I include -D TILE=32 --instantiate 'reduce<float, 256>'
  cu2cl big.cu --kernel 'blur*' --keep-going -o blur.cl
  cu2cl saxpy.cu --header saxpy.h --depfile saxpy.d
  cu2cl -arch=sm_80 src/*.cu -o kernels/
  cu2cl check build/compile_commands.json --device 0
  cu2cl cc -O2 program.cu -o program
  cu2cl explain recursion";

/// Translates the kernels of CUDA files to OpenCL C.
#[derive(Parser)]
#[command(name = "cu2cl", bin_name = "cu2cl", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The CUDA files, or `-` for standard input
    #[arg(required = true)]
    pub inputs: Vec<PathBuf>,

    /// Write the OpenCL C here [default: standard output; for several inputs, ./]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Write the kernels' parameters and needs as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub manifest: Option<PathBuf>,
    /// Write a C header with the OpenCL C and a launch function for each kernel
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub header: Option<PathBuf>,
    /// Write the support code here, as a header that many outputs can share
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    #[arg(conflicts_with_all = ["header", "only_preprocess", "emit"])]
    pub support_header: Option<PathBuf>,
    /// Write a rule for Make or Ninja that lists the files read
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub depfile: Option<PathBuf>,
    /// Write `#line` directives, so that drivers' reports point into the CUDA file
    #[arg(long, help_heading = "Output")]
    line_directives: bool,
    /// Only preprocess, and write the tokens
    #[arg(short = 'E', conflicts_with_all = ["manifest", "header"], help_heading = "Output")]
    pub only_preprocess: bool,
    /// Write the intermediate form instead of OpenCL C, after the last pass or after PASS
    #[arg(long, value_name = "ir[=PASS]", value_parser = parse_emit, help_heading = "Output")]
    #[arg(conflicts_with_all = ["manifest", "header", "only_preprocess"])]
    pub emit: Option<Pass>,

    #[command(flatten)]
    pub compilation: Compilation,

    /// Translate only the kernels whose names match; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Kernels")]
    kernel: Vec<String>,
    /// Translate this instance of a kernel template; may be repeated
    #[arg(long, value_name = "KERNEL<ARGS>", help_heading = "Kernels")]
    instantiate: Vec<String>,
    /// Let the host compiler find the instances of kernel templates, as `cu2cl cc` does
    #[arg(long, help_heading = "Kernels")]
    pub ask_host: bool,
    /// Write the kernels that translate and name the rest; the exit status is still 1
    #[arg(long, help_heading = "Kernels")]
    keep_going: bool,

    /// Translate as `cu2cl cc` does for devices without shared virtual memory
    #[arg(long, hide = true, conflicts_with_all = ["manifest", "header"])]
    arenas: bool,
    /// The most threads in a block, for kernels with warp operations and no __launch_bounds__
    #[arg(long, value_name = "THREADS", default_value_t = 1024, help_heading = "Translation")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    max_block: u32,
    /// Promise that no host writes an initialised __constant__ variable
    #[arg(long, help_heading = "Translation")]
    freeze_constants: bool,
    /// Add a slow and exact form for devices without denormal floats
    #[arg(long, help_heading = "Translation")]
    software_denormals: bool,
    /// How errors and warnings are printed
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT", help_heading = "Messages")]
    pub message_format: MessageFormat,
    /// With `auto`, colour needs a terminal and no NO_COLOR
    #[arg(long, value_enum, default_value_t, value_name = "WHEN", help_heading = "Messages")]
    pub color: ColorChoice,
}

// The options that say how a file is read and what it means, for translating and for checking.
#[derive(Args)]
pub struct Compilation {
    /// Search this folder for included files
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Preprocessor")]
    include_directories: Vec<PathBuf>,
    /// Define a macro; its value is 1 if none is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "Preprocessor")]
    define: Vec<String>,
    /// Remove a macro
    #[arg(short = 'U', value_name = "NAME", help_heading = "Preprocessor")]
    undefine: Vec<String>,
    /// Read this file first
    #[arg(long, value_name = "FILE", help_heading = "Preprocessor")]
    include: Vec<PathBuf>,
    /// Set __CUDA_ARCH__, written as sm_80, 80 or 800 [default: sm_75]
    #[arg(long, value_parser = parse_arch, help_heading = "Preprocessor")]
    arch: Option<String>,
    /// Set __cplusplus: c++11, c++14, c++17 or c++20 [default: c++17]
    #[arg(long, value_parser = parse_standard, help_heading = "Preprocessor")]
    std: Option<String>,
    /// The host compiler, where one is run [default: c++]
    #[arg(long, value_name = "PROGRAM", help_heading = "Preprocessor")]
    ccbin: Option<String>,

    /// The devices that the output is for
    #[arg(long, value_enum, default_value = "portable", help_heading = "Translation")]
    target: TargetName,
    /// Make every kernel's threads resumable, so that blocks of any size and shape run on any device
    #[arg(long, help_heading = "Translation")]
    resumable: bool,
    /// On devices without `double`: keep it in software, require it, or compute it as `float`
    #[arg(long, value_enum, default_value = "keep", help_heading = "Translation")]
    fp64: Fp64,
    /// Trade precision for speed, as nvcc's --use_fast_math does
    #[arg(long, alias = "use_fast_math", help_heading = "Translation")]
    fast_math: bool,
    /// Take denormal floats as zero [default: only with --fast-math]
    #[arg(long, value_name = "BOOL", help_heading = "Translation")]
    ftz: Option<bool>,
    /// Round float division correctly [default: unless --fast-math]
    #[arg(long, value_name = "BOOL", help_heading = "Translation")]
    prec_div: Option<bool>,
    /// Round float square roots correctly [default: unless --fast-math]
    #[arg(long, value_name = "BOOL", help_heading = "Translation")]
    prec_sqrt: Option<bool>,
    /// Let a product and a sum be fused [default: true]
    #[arg(long, value_name = "BOOL", help_heading = "Translation")]
    fmad: Option<bool>,
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Check {
    /// Source files, folders, or a compile_commands.json
    #[arg(default_value = ".")]
    pub inputs: Vec<PathBuf>,
    /// Say whether this device has what the kernels need, by its number in `cu2cl devices`
    #[arg(long, value_name = "NUMBER")]
    pub device: Option<usize>,
    /// Check device code alone, which is quicker and needs no host compiler
    #[arg(long)]
    pub kernels_only: bool,
    /// List every place of each blocker
    #[arg(long)]
    pub all: bool,
    /// Write the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// Leave the OpenCL C of each file in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub keep_dir: Option<PathBuf>,
    #[command(flatten)]
    pub compilation: Compilation,
}

#[derive(Subcommand)]
pub enum Command {
    /// List all that keeps a project from building, and what its kernels need of a device
    Check(Box<Check>),
    /// Build whole programs, with nvcc's options
    #[command(disable_help_flag = true)]
    Cc {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    /// List the OpenCL devices that programs can run on
    Devices,
    /// Write a folder that stands in for the CUDA toolkit
    Toolkit {
        /// Where to write `bin/nvcc`, `include/` and the runtime library
        directory: PathBuf,
    },
    /// Explain the code of an error or warning, or list the codes
    Explain {
        /// As it stands in the message's brackets
        code: Option<String>,
    },
    /// Write a shell's completions for this command
    Completions { shell: Shell },
    /// Write the manual page, for `man -l -`
    Manual,
}

#[derive(Clone, Copy, ValueEnum)]
enum TargetName {
    Portable,
    Nvidia,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Fp64 {
    Keep,
    Require,
    Demote,
}

impl Arguments {
    /// `base` has what nvcc's options say.
    pub fn settings(&self, mut base: Settings, matches: &ArgMatches) -> Settings {
        let compilation = &self.compilation;
        base.include_directories.splice(..0, compilation.include_directories.clone());
        base.macros.extend(compilation.macros(matches));
        base.forced_includes.extend(compilation.include.clone());
        Settings {
            kernels: self.kernel.clone(),
            instances: self.instantiate.clone(),
            keep_going: self.keep_going,
            uses_arenas: self.arenas,
            line_directives: self.line_directives,
            support_header: self.support_header.as_deref().map(crate::settings::file_name),
            max_block: self.max_block,
            freeze_constants: self.freeze_constants,
            software_denormals: self.software_denormals,
            ..base.for_target(compilation.target())
        }
    }
}

impl Compilation {
    pub fn target(&self) -> Target {
        match self.target {
            TargetName::Portable => Target::Portable,
            TargetName::Nvidia => Target::Nvidia,
        }
    }

    /// The options that `cu2cl cc` has too, but for the preprocessor's, after those in its spelling.
    pub fn nvcc_words(&self, mut words: Vec<String>) -> Vec<String> {
        let Self { fast_math, resumable, ftz, prec_div, prec_sqrt, fmad, fp64, .. } = *self;
        let fp64 = fp64.to_possible_value().filter(|_| fp64 != Fp64::Keep);
        let values = [
            ("arch", self.arch.clone()),
            ("std", self.std.clone()),
            ("ccbin", self.ccbin.clone()),
            ("fp64", fp64.map(|it| it.get_name().to_owned())),
            ("ftz", ftz.map(|it| it.to_string())),
            ("prec-div", prec_div.map(|it| it.to_string())),
            ("prec-sqrt", prec_sqrt.map(|it| it.to_string())),
            ("fmad", fmad.map(|it| it.to_string())),
        ];
        words.extend(
            values.into_iter().filter_map(|(name, value)| Some(format!("-{name}={}", value?))),
        );
        words.extend(fast_math.then(|| "--use_fast_math".into()));
        words.extend(resumable.then(|| "--resumable".into()));
        words
    }

    pub fn preprocessor_words(&self, matches: &ArgMatches) -> Vec<String> {
        let folders =
            self.include_directories.iter().map(|it| list_item("-I", &it.to_string_lossy()));
        let files = self.include.iter().map(|it| list_item("-include", &it.to_string_lossy()));
        let macros = self.macros(matches).map(|(name, text)| match text {
            Some(text) => list_item("-D", &format!("{name}={text}")),
            None => list_item("-U", &name),
        });
        folders.chain(files).chain(macros).flatten().collect()
    }

    /// `matches` gives the order of `-D` and `-U`, of which the later wins.
    fn macros(
        &self,
        matches: &ArgMatches,
    ) -> impl Iterator<Item = (String, Option<String>)> + use<> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let defined = self.define.iter().map(|text| {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            (name.to_owned(), Some(value.to_owned()))
        });
        let undefined = self.undefine.iter().map(|name| (name.clone(), None));
        let mut macros: Vec<_> =
            places("define").zip(defined).chain(places("undefine").zip(undefined)).collect();
        macros.sort();
        macros.into_iter().map(|(_, change)| change)
    }
}

/// A bare number is read as nvcc's `sm_NN` up to 129, past which it can only be the macro's value.
fn parse_arch(text: &str) -> Result<String, &'static str> {
    let named = text.strip_prefix("sm_").or(text.strip_prefix("compute_"));
    let digits = named.unwrap_or(text).trim_end_matches(['a', 'f']);
    let suffix = &named.unwrap_or(text)[digits.len()..];
    let number = match digits.parse::<u32>() {
        Ok(number @ 10..130) => number,
        Ok(number @ 130..10_000) if named.is_none() && number % 10 == 0 => number / 10,
        _ => return Err("expected an architecture such as sm_80, 80 or 800"),
    };
    Ok(format!("sm_{number}{suffix}"))
}

fn parse_emit(text: &str) -> Result<Pass, String> {
    let mut passes = Pass::ALL.iter().copied();
    let pass = match text.split_once('=') {
        None if text == "ir" => passes.next_back(),
        Some(("ir", name)) => passes.find(|pass| pass.name() == name),
        _ => None,
    };
    pass.ok_or_else(|| {
        let names: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
        format!("expected ir or ir=PASS, where PASS is one of: {}", names.join(", "))
    })
}

fn parse_standard(text: &str) -> Result<String, &'static str> {
    match text.trim_start_matches("c++") {
        year @ ("11" | "14" | "17" | "20") => Ok(format!("c++{year}")),
        _ => Err("expected c++11, c++14, c++17 or c++20"),
    }
}
