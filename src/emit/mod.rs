//! The printer of OpenCL C. It chooses spellings, and decides nothing about meaning.
//!
//! Two facts of the intermediate form have no direct spelling, so it declares something for them:
//! a typedef for a pointer that `may_alias`, and fields of padding for a struct's offsets. Their
//! names, `may_alias_*` and `cu2cl_padding_*`, are among those that the `names` pass reserves.

mod builtins;
mod comments;
mod constants;
mod conversions;
mod definitions;
mod expressions;
mod file;
mod functions;
mod initializers;
mod layout;
mod literals;
mod operators;
mod output;
mod statements;
mod structs;
mod support;
mod types;
mod without_doubles;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Extensions, Function, HAS_DENORMALS, LocalId, Module, StructId, Type, Variable};
use crate::manifest::{self, Manifest};
use crate::settings::{Abilities, Settings};
use crate::source::{SourceMap, Span};
pub use definitions::Definition;
use output::Output;
use support::Place;

pub struct Printed {
    pub opencl: String,
    pub support_header: Option<String>,
    /// The kernels in the order of that text. One that has other forms is there once for each.
    pub definitions: Vec<Definition>,
}

const WITH_DENORMALS: &str = "\
// A host defines this if the device has `CL_FP_DENORM` for `float`. The second half is for others.";
const WITHOUT_DENORMALS: &str = "\
// The same code again, with denormal floats in software. It is as exact, and much slower.";

pub fn opencl(
    module: &Module,
    manifest: &Manifest,
    sources: &SourceMap,
    settings: &Settings,
) -> Printed {
    let (mut output, mut definitions) = (Output::default(), Vec::new());
    if !settings.is_whole_program {
        banner(&mut output, &module.file_name, &settings.to_options());
    }
    let mut print = |module, output| {
        let mut printer = Printer::new(module, manifest, sources, settings, output);
        printer.file();
        if let Some(other) = &module.without_doubles {
            printer.without_doubles(other);
        }
        definitions.append(&mut printer.definitions);
        printer.output
    };
    if let Some(other) = &module.without_denormals {
        output.verbatim(&format!("{WITH_DENORMALS}\n#ifdef {HAS_DENORMALS}\n"));
        output = print(module, output);
        output.blank();
        output.verbatim(&format!("#else\n{WITHOUT_DENORMALS}\n"));
        output.forget_place();
        output = print(other, output);
        output.blank();
        output.verbatim("#endif");
    } else {
        output = print(module, output);
    }
    let header = settings.support_header.as_ref();
    let support_header = header.map(|_| support::shared_header(settings.abilities));
    Printed { opencl: output.finish(), support_header, definitions }
}

fn banner(output: &mut Output, file_name: &str, options: &[String]) {
    let start = format!("Translated from {file_name} by cu2cl {}", env!("CARGO_PKG_VERSION"));
    output.paragraph(&match options {
        [] => format!("{start}."),
        _ => format!("{start}, with: {}", options.join(" ")),
    });
    output.blank();
}

struct Printer<'m> {
    module: &'m Module,
    manifest: &'m Manifest,
    kernels: FxHashMap<&'m str, &'m manifest::Kernel>,
    extensions: Extensions,
    /// Present if `#line` directives are wanted.
    sources: Option<&'m SourceMap>,
    allows_contraction: bool,
    abilities: Abilities,
    support_place: Place<'m>,
    /// The function that is being printed.
    function: Option<&'m Function>,
    /// The extensions of the `#ifdef` that is open.
    guarded: Vec<String>,
    /// The structs whose typedefs have been written.
    named_structs: FxHashSet<StructId>,
    /// Those among them whose typedef stands apart, under no `#ifdef`.
    forward_declared: FxHashSet<StructId>,
    alias_types: RefCell<AliasTypes>,
    definitions: Vec<Definition>,
    output: Output,
}

/// The `may_alias` typedefs.
#[derive(Default)]
struct AliasTypes {
    names: FxHashMap<Type, String>,
    /// How many have had a name.
    count: usize,
    unwritten: Vec<(Type, String)>,
}

impl<'m> Printer<'m> {
    fn new(
        module: &'m Module,
        manifest: &'m Manifest,
        sources: &'m SourceMap,
        settings: &'m Settings,
        output: Output,
    ) -> Self {
        Self {
            module,
            manifest,
            kernels: manifest.kernels.iter().map(|kernel| (kernel.name.as_str(), kernel)).collect(),
            extensions: module.extensions(),
            sources: settings.line_directives.then_some(sources),
            allows_contraction: settings.floats.allows_contraction(),
            abilities: settings.abilities,
            support_place: match &settings.support_header {
                Some(name) => Place::Header(name),
                None if settings.is_whole_program || settings.line_directives => Place::First,
                None => Place::Last,
            },
            function: None,
            guarded: Vec::new(),
            named_structs: FxHashSet::default(),
            forward_declared: FxHashSet::default(),
            alias_types: RefCell::default(),
            definitions: Vec::new(),
            output,
        }
    }

    fn local(&self, id: LocalId) -> &'m Variable {
        &self.function.expect("only a function has locals").locals[id]
    }

    fn locate(&mut self, span: Span) {
        if let Some((file, line)) = self.sources.and_then(|sources| sources.place(span)) {
            self.output.locate(file, line);
        }
    }
}
