//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, ColorChoice, Parser, Subcommand, ValueEnum};

use crate::console::messages::MessageFormat;
use crate::rewrite::Pass;
use crate::settings::{Abilities, FloatOptions, Settings, Target, suffix_macros};

const EXAMPLES: &str = "\
Examples:
  cu2cl saxpy.cu -o saxpy.cl --manifest saxpy.json
  cu2cl reduce.cu -I include -D TILE=32 --instantiate 'reduce<float, 256>'
  cu2cl big.cu --kernel 'blur*' --keep-going -o blur.cl
  cu2cl saxpy.cu --header saxpy.h --depfile saxpy.d
  cu2cl cc -O2 program.cu -o program
  cu2cl explain recursion";

/// Translates the kernels of a CUDA file to OpenCL C.
#[derive(Parser)]
#[command(name = "cu2cl", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The CUDA file, or `-` for standard input
    #[arg(required = true)]
    pub input: Option<PathBuf>,

    /// Write the OpenCL C here [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Write the kernels' parameters and needs as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub manifest: Option<PathBuf>,
    /// Write a C header with the OpenCL C and a launch function for each kernel
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub header: Option<PathBuf>,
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

    /// Search this folder for included files
    #[arg(short = 'I', value_name = "DIR", help_heading = "Preprocessor")]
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
    /// Set __CUDA_ARCH__, written as sm_80, 80 or 800
    #[arg(long, default_value = "sm_75", value_parser = parse_arch, help_heading = "Preprocessor")]
    arch: Architecture,
    /// Set __cplusplus: c++11, c++14, c++17 or c++20
    #[arg(long, default_value = "c++17", value_parser = parse_standard)]
    #[arg(help_heading = "Preprocessor")]
    std: u32,

    /// Translate only the kernels whose names match; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = "Kernels")]
    kernel: Vec<String>,
    /// Translate this instance of a kernel template; may be repeated
    #[arg(long, value_name = "KERNEL<ARGS>", help_heading = "Kernels")]
    instantiate: Vec<String>,
    /// Write the kernels that translate and name the rest; the exit status is still 1
    #[arg(long, help_heading = "Kernels")]
    keep_going: bool,

    /// The devices that the output is for
    #[arg(long, value_enum, default_value = "portable", help_heading = "Translation")]
    target: TargetName,
    /// Make every kernel's threads resumable, so that blocks of any size and shape run on any device
    #[arg(long, help_heading = "Translation")]
    resumable: bool,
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
    /// On devices without `double`: keep it in software, require it, or compute it as `float`
    #[arg(long, value_enum, default_value = "keep", help_heading = "Translation")]
    fp64: Fp64,
    /// Add a slow and exact form for devices without denormal floats
    #[arg(long, help_heading = "Translation")]
    software_denormals: bool,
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

    /// How errors and warnings are printed
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT", help_heading = "Messages")]
    pub message_format: MessageFormat,
    /// With `auto`, colour needs a terminal and no NO_COLOR
    #[arg(long, value_enum, default_value_t, value_name = "WHEN", help_heading = "Messages")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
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

#[derive(Clone)]
struct Architecture {
    /// Of `__CUDA_ARCH__`.
    value: u32,
    macros: Vec<String>,
}

impl Arguments {
    /// `matches` gives the order of `-D` and `-U`, of which the later wins.
    pub fn settings(&self, matches: &ArgMatches) -> Settings {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let definition = |text: &String| {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            (name.to_owned(), Some(value.to_owned()))
        };
        let defined = self.define.iter().map(definition);
        let undefined = self.undefine.iter().map(|name| (name.clone(), None));
        let mut macros: Vec<_> =
            places("define").zip(defined).chain(places("undefine").zip(undefined)).collect();
        macros.sort();
        let changes = macros.into_iter().map(|(_, change)| change);
        let Self { fast_math, ftz, prec_div, prec_sqrt, fmad, .. } = *self;
        Settings {
            include_directories: self.include_directories.clone(),
            macros: self.arch.macros.iter().map(definition).chain(changes).collect(),
            forced_includes: self.include.clone(),
            arch: self.arch.value,
            standard: self.std,
            abilities: Abilities { has_doubles: self.fp64 == Fp64::Require, ..Abilities::PORTABLE }
                .with_preset(match self.target {
                    TargetName::Portable => Target::Portable,
                    TargetName::Nvidia => Target::Nvidia,
                }),
            kernels: self.kernel.clone(),
            instances: self.instantiate.clone(),
            keep_going: self.keep_going,
            resumable: self.resumable,
            uses_arenas: self.arenas,
            line_directives: self.line_directives,
            max_block: self.max_block,
            freeze_constants: self.freeze_constants,
            software_denormals: self.software_denormals,
            demote_fp64: self.fp64 == Fp64::Demote,
            floats: FloatOptions { fast_math, ftz, prec_div, prec_sqrt, fmad },
            ..Settings::default()
        }
    }
}

/// A bare number is read as nvcc's `sm_NN` up to 129, past which it can only be the macro's value.
fn parse_arch(text: &str) -> Result<Architecture, &'static str> {
    let named = text.strip_prefix("sm_").or(text.strip_prefix("compute_"));
    let value = match named.unwrap_or(text).trim_end_matches(['a', 'f']).parse::<u32>() {
        Ok(number @ 10..130) => number * 10,
        Ok(number @ 130..10_000) if named.is_none() && number % 10 == 0 => number,
        _ => return Err("expected an architecture such as sm_80, 80 or 800"),
    };
    Ok(Architecture { value, macros: suffix_macros(text, value) })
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

fn parse_standard(text: &str) -> Result<u32, &'static str> {
    match text.trim_start_matches("c++") {
        "11" => Ok(201_103),
        "14" => Ok(201_402),
        "17" => Ok(201_703),
        "20" => Ok(202_002),
        _ => Err("expected c++11, c++14, c++17 or c++20"),
    }
}
