//! The C++ preprocessor.
//!
//! Tokens flow through three layers. `read` takes them from files, and obeys directives on the way.
//! `expand` replaces macros. This module gathers the result for the user's file, the requested
//! kernels and the parts of the library that those name.

mod condition;
mod deferred;
mod define;
mod directive;
mod doubts;
mod expand;
mod host_compiler;
mod include;
mod library;
mod limits;
mod pragma;
mod queries;
mod read;
mod search;
mod substitute;
#[cfg(test)]
mod tests;
mod tokens;
mod uses;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Code, Problem};
use crate::headers::Folder;
use crate::lex::{Lexeme, Token, TokenKind};
use crate::settings::Settings;
use crate::source::{Provenance, SourceMap, Span};
use define::Macro;
pub use doubts::{Doubt, Question};
#[cfg(feature = "cli")]
pub use host_compiler::DEVICE_MACROS;
#[cfg(feature = "cli")]
pub use include::text_of;
use include::{Address, Includes};
use limits::Limit;
#[cfg(feature = "cli")]
pub use queries::{GCC_OPERATORS, LATER_OPERATORS};
#[cfg(feature = "cli")]
pub use search::{IncludedName, included_names};
pub use tokens::{Comment, MacroUse, TokenRange, Tokens};

/// The file to translate.
#[derive(Clone, Copy)]
pub enum Input<'i> {
    File(&'i Path),
    /// Text that stands for a file of this name.
    Text {
        name: &'i str,
        text: &'i str,
    },
}

/// The tokens of `input`, after those of the library parts that it needs.
pub fn preprocess<'a>(
    arena: &'a Bump,
    sources: &mut SourceMap,
    input: Input,
    settings: &Settings,
    problems: &mut Vec<Problem>,
) -> Tokens<'a> {
    let mut preprocessor = Preprocessor::new(arena, sources, settings, problems);
    let library_macros = preprocessor.predefine(settings);
    preprocessor.read_user_files(input, settings);
    let parts = preprocessor.parts_called_for();
    preprocessor.prepend_library(&parts, &library_macros, library::is_implied);
    preprocessor.finish()
}

/// The tokens of one part of the library.
#[allow(dead_code, reason = "the build script calls it")]
pub fn library_part<'a>(
    arena: &'a Bump,
    path: &str,
    settings: &Settings,
) -> Result<&'a [Token<'a>], Problem> {
    let (mut sources, mut problems) = Default::default();
    let mut preprocessor = Preprocessor::new(arena, &mut sources, settings, &mut problems);
    preprocessor.predefine(settings);
    preprocessor.read_whole(Address::Embedded(Folder::Library, path.into()));
    let tokens = arena.alloc_slice_copy(&preprocessor.output.all);
    problems.into_iter().next().map_or(Ok(tokens), Err)
}

/// The tokens of all parts of the library.
#[cfg(test)]
pub fn whole_library<'a>(arena: &'a Bump, sources: &mut SourceMap) -> Tokens<'a> {
    let (settings, mut problems) = Default::default();
    let mut preprocessor = Preprocessor::new(arena, sources, &settings, &mut problems);
    let macros = preprocessor.predefine(&settings);
    preprocessor.prepend_library(&crate::headers::all_parts(), &macros, |_| true);
    let tokens = preprocessor.finish();
    assert_eq!(problems, []);
    tokens
}

/// The tokens of `text`, which must have no error, without the library.
#[cfg(test)]
pub fn for_test<'a>(arena: &'a Bump, text: &str) -> Tokens<'a> {
    let (mut sources, mut problems) = Default::default();
    let settings = Settings::default();
    let mut preprocessor = Preprocessor::new(arena, &mut sources, &settings, &mut problems);
    preprocessor.predefine(&settings);
    preprocessor.read_user_files(Input::Text { name: "test.cu", text }, &settings);
    let tokens = preprocessor.finish();
    assert_eq!(problems, []);
    tokens
}

type Macros<'a> = FxHashMap<&'a str, Rc<Macro<'a>>>;

struct Preprocessor<'a, 's> {
    arena: &'a Bump,
    sources: &'s mut SourceMap,
    problems: &'s mut Vec<Problem>,
    output: Tokens<'a>,
    macros: Macros<'a>,
    /// The name of each macro that was ever defined.
    macro_names: FxHashMap<Span, &'a str>,
    /// The value of `__cplusplus`.
    standard: u32,
    replay: Option<host_compiler::Replay<'a>>,
    /// The files being read, the innermost last.
    readers: Vec<read::Reader<'a>>,
    expander: expand::Expander<'a>,
    includes: Includes<'a>,
    pragmas: pragma::Pragmas<'a>,
    /// The definitions for [`Tokens::consumed_macros`].
    consumed: FxHashSet<Span>,
    doubts: doubts::Doubts<'a>,
    budget: limits::Budget,
    /// After an error past which nothing can be trusted, no more tokens come.
    is_stopped: bool,
}

impl<'a, 's> Preprocessor<'a, 's> {
    fn new(
        arena: &'a Bump,
        sources: &'s mut SourceMap,
        settings: &Settings,
        problems: &'s mut Vec<Problem>,
    ) -> Self {
        Self {
            arena,
            sources,
            problems,
            output: Tokens::default(),
            macros: define::computed_macros(),
            macro_names: FxHashMap::default(),
            standard: settings.standard,
            replay: (settings.host_compiler.clone())
                .map(|compiler| host_compiler::Replay::new(compiler, settings.arch)),
            readers: Vec::new(),
            expander: Default::default(),
            includes: Includes::new(settings),
            pragmas: Default::default(),
            consumed: FxHashSet::default(),
            doubts: Default::default(),
            budget: Default::default(),
            is_stopped: false,
        }
    }

    /// Defines the compiler's own macros, and returns those that the library's parts see.
    fn predefine(&mut self, settings: &Settings) -> Macros<'a> {
        let definitions = [
            format!("__cplusplus {}L", settings.standard),
            format!("__CUDA_ARCH__ {}", settings.arch),
            format!("__CUDA_ARCH_LIST__ {}", settings.architecture_list()),
            format!("__CU2CL_NVIDIA__ {}", u8::from(settings.abilities.takes_ptx)),
            format!("__CU2CL_FAST_MATH__ {}", u8::from(settings.floats.fast_math)),
        ];
        for definition in definitions {
            let line = self.scan_line("<predefined>", definition, Provenance::Library);
            self.define(&line, Span::default());
        }
        self.read_whole(Address::Embedded(Folder::Include, "cu2cl/predefined.h".into()));
        self.macros.clone()
    }

    /// Defines the host compiler's macros, and returns where it has `cuda_runtime.h`.
    fn predefine_as_compiler(&mut self, settings: &Settings) -> Option<PathBuf> {
        let Some(replay) = &self.replay else {
            self.read_whole(Address::Embedded(Folder::Include, "cu2cl/gcc.h".into()));
            return None;
        };
        let runtime = replay.compiler.runtime_header().to_owned();
        self.predefine_as_host(&settings.early_includes, &runtime);
        Some(runtime)
    }

    fn read_user_files(&mut self, input: Input, settings: &Settings) {
        let runtime = self.predefine_as_compiler(settings);
        for (name, value) in &settings.macros {
            let text = format!("{name} {}", value.as_deref().unwrap_or_default());
            let line = self.scan_line("<command line>", text, Provenance::Caller);
            match value {
                Some(_) => self.define(&line, Span::default()),
                None => self.undefine(&line, Span::default()),
            }
        }
        for path in &settings.early_includes {
            self.include_forced(path);
            self.drain();
        }
        if let Some(path) = runtime {
            self.replay_header(&path, Span::default());
        }
        self.read_whole(Address::Embedded(Folder::Include, "cuda_runtime.h".into()));
        for path in &settings.forced_includes {
            self.include_forced(path);
            self.drain();
        }
        self.enter_main_file(input);
        self.drain();
        self.output.user = TokenRange { start: 0, end: self.position() };
        for instance in settings.instances.iter().chain(&settings.variables) {
            let start = self.position();
            let line = self.scan_line("<instantiate>", instance.clone(), Provenance::Caller);
            if settings.is_whole_program {
                // The host compiler has expanded its macros, as they were where it was written.
                self.output.all.extend(line.iter().map(|lexeme| lexeme.token));
            } else {
                self.push_tokens(line);
                self.drain();
            }
            self.output.requests.push(TokenRange { start, end: self.position() });
            // The next may start with `::`.
            let separator = self.scan_line("<instantiate>", ";".into(), Provenance::Caller);
            self.output.all.extend(separator.iter().map(|lexeme| lexeme.token));
        }
    }

    fn finish(mut self) -> Tokens<'a> {
        if self.is_stopped {
            return Tokens::default();
        }
        self.output.macro_uses = self.macro_uses();
        self.output.consumed_macros = self.consumed.into_iter().collect();
        self.output.consumed_macros.sort_unstable_by_key(|span| span.start);
        self.output
    }

    fn read_whole(&mut self, address: Address) {
        self.enter(address, None, Span::default());
        self.drain();
    }

    /// Moves all that is left to read into the output.
    fn drain(&mut self) {
        while let Some(lexeme) = self.next_expanded() {
            if lexeme.is("_Pragma") {
                self.pragma_operator(lexeme.token.span);
                continue;
            }
            self.output.all.push(lexeme.token.with_usual_spelling());
            self.note_output();
            if self.output.all.len() > Limit::Tokens.value() {
                self.exceed(Limit::Tokens, lexeme.token.span);
            }
        }
    }

    /// The tokens of text that stands in no file. It holds no directives, whatever it spells.
    fn scan_line(&mut self, name: &str, text: String, provenance: Provenance) -> Vec<Lexeme<'a>> {
        let file = self.add_file(name.into(), Cow::Owned(text), provenance, Span::default());
        file.map(|scanned| scanned.lexemes).unwrap_or_default()
    }

    fn is_in_library(&self) -> bool {
        self.readers.last().is_some_and(|reader| reader.file.is_embedded())
    }

    /// Notes text that may be host code though it never reaches the output.
    fn set_aside(&mut self, lexemes: &[Lexeme<'a>]) {
        if self.is_in_library() {
            return;
        }
        let tokens = lexemes.iter().map(|lexeme| lexeme.token);
        let words =
            tokens.filter(|it| matches!(it.kind, TokenKind::Identifier | TokenKind::String));
        self.output.set_aside.extend(words.map(|token| token.text));
        self.output.has_skipped_include |= lexemes
            .windows(2)
            .any(|pair| pair[0].is("include") && pair[1].token.kind == TokenKind::String);
    }

    /// The index of the next token of the output.
    fn position(&self) -> u32 {
        self.output.all.len() as u32
    }

    fn report(&mut self, problem: Problem) {
        if self.is_stopped {
            return;
        }
        if self.problems.len() < Limit::Problems.value() {
            self.problems.push(problem);
        } else if !problem.code.is_warning() {
            self.stop(problem);
        }
    }

    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Problem::new(code, span, message));
    }

    fn stop(&mut self, problem: Problem) {
        if !std::mem::replace(&mut self.is_stopped, true) {
            self.problems.push(problem);
        }
    }
}
