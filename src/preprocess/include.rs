//! Loads and enters files. A file is read and scanned once, however often it is included.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::Limit;
use super::pragma::unquote;
use super::read::Reader;
use super::search::{self, Found, SearchFolder};
use super::substitute::spell;
use super::{Input, Preprocessor};
use crate::diagnostics::{Code, Problem};
use crate::headers::{Folder, known_header};
use crate::lex::{Lexeme, Scanned, TokenKind, scan};
use crate::settings::Settings;
use crate::source::{Provenance, Span, decode};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Address {
    Disk(PathBuf),
    Embedded(Folder, String),
}

pub struct LoadedFile<'a> {
    pub name: String,
    pub scanned: Scanned<'a>,
    pub address: Address,
    /// The same for all addresses of one file.
    identity: Address,
}

impl LoadedFile<'_> {
    pub fn is_embedded(&self) -> bool {
        matches!(self.address, Address::Embedded(..))
    }

    pub fn is_header_of_macros(&self) -> bool {
        matches!(self.address, Address::Embedded(Folder::Include, _))
    }
}

pub struct Includes<'a> {
    /// The folders to search, in order.
    pub path: Vec<SearchFolder>,
    loaded: FxHashMap<Address, Rc<LoadedFile<'a>>>,
    once: FxHashSet<Address>,
}

impl Includes<'_> {
    pub fn new(Settings { include_directories, host_compiler, .. }: &Settings) -> Self {
        let path = match host_compiler {
            Some(compiler) => search::host_path(compiler.search_path(), include_directories),
            None => search::own_path(include_directories),
        };
        Self { path, loaded: Default::default(), once: Default::default() }
    }

    pub fn forget_pragma_once(&mut self) {
        self.once.clear();
    }
}

/// The operand of `#include` or `__has_include`.
pub struct HeaderName {
    pub name: String,
    pub is_quoted: bool,
    pub span: Span,
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn include(&mut self, operand: &[Lexeme<'a>], is_next: bool, directive: Span) {
        let Some(header) = self.header_name(operand, directive) else { return };
        let found = self.search(&header, is_next);
        self.enter_found(&header, found);
    }

    /// Enters a file that `--include` names.
    pub(super) fn include_forced(&mut self, path: &Path) {
        let name = path.to_string_lossy().into_owned();
        let header = HeaderName { name, is_quoted: true, span: Span::default() };
        let found = if path.is_file() { None } else { self.search(&header, false) };
        if path.is_file() || found.is_none() && known_header(&header.name).is_none() {
            return self.enter(Address::Disk(path.to_owned()), None, header.span);
        }
        self.enter_found(&header, found);
    }

    fn enter_found(&mut self, header: &HeaderName, found: Option<Found>) {
        let HeaderName { name, span, .. } = header;
        match (found, known_header(name)) {
            (Some(Found { address: Address::Disk(path), is_read: false, .. }), _) => {
                self.replay_header(&path, *span);
                if let Some(address) = search::embedded(name) {
                    self.enter(address, None, *span);
                }
            }
            (Some(Found { address, place, .. }), known) => {
                if let (Address::Embedded(..), Some(known), None) = (&address, known, &self.replay)
                {
                    self.pass_over_known(known, name, *span);
                }
                self.enter(address, place, *span);
            }
            (None, Some(_)) if self.is_in_library() => {}
            (None, Some(known)) => self.pass_over_known(known, name, *span),
            (None, None) if header.is_quoted => {
                let message = format!("cannot find the included file `{name}`");
                self.error(Code::MissingInclude, *span, message);
            }
            (None, None) => {
                self.refuse_installed_device_code(header);
                self.pass_over_unknown(name, *span);
            }
        }
    }

    /// nvcc would read such a header unasked, and its functions would take part in every call.
    fn refuse_installed_device_code(&mut self, HeaderName { name, span, .. }: &HeaderName) {
        if let Some(folder) = search::installed(name)
            && read_text(&folder.join(name)).is_ok_and(|text| text.contains("__device__"))
        {
            let message = format!("`<{name}>` has device code, and is in no folder that was named");
            let help = format!("pass `-I {}`", folder.display());
            self.report(Problem::new(Code::UnreadHeader, *span, message).help(help));
        }
    }

    pub(super) fn enter_main_file(&mut self, input: Input) {
        let file = match input {
            Input::File(path) => self.load(Address::Disk(path.to_owned()), Span::default()),
            Input::Text { name, text } => {
                let (address, text) = (Address::Disk(name.into()), text.to_owned().into());
                self.add_file(name.into(), text, Provenance::Caller, Span::default()).map(
                    |scanned| {
                        let identity = address.clone();
                        Rc::new(LoadedFile { name: name.into(), scanned, address, identity })
                    },
                )
            }
        };
        if let Some(file) = file {
            self.readers.push(Reader::new(file, None));
            self.reader().is_main = true;
        }
    }

    pub(super) fn header_name(&mut self, operand: &[Lexeme<'a>], at: Span) -> Option<HeaderName> {
        let span = match (operand.first(), operand.last()) {
            (Some(first), Some(last))
                if first.token.span.expansion == last.token.span.expansion =>
            {
                Span { end: last.token.span.end.max(first.token.span.end), ..first.token.span }
            }
            _ => at,
        };
        let is_computed = operand.first().is_some_and(Lexeme::is_identifier);
        let expanded =
            if is_computed { self.expand_all(operand.to_vec(), at) } else { operand.to_vec() };
        let closing = expanded.iter().position(|lexeme| lexeme.is(">"));
        match (expanded.first(), closing) {
            (Some(first), _) if first.token.kind == TokenKind::String => {
                Some(HeaderName { name: unquote(first.token.text).into(), is_quoted: true, span })
            }
            (Some(first), Some(end)) if first.is("<") => {
                Some(HeaderName { name: spell(&expanded[1..end]), is_quoted: false, span })
            }
            _ => {
                self.error(Code::InvalidDirective, span, "expected \"file\" or <file>");
                None
            }
        }
    }

    pub(super) fn enter(&mut self, address: Address, found_at: Option<usize>, from: Span) {
        if self.readers.len() > Limit::IncludeDepth.value() {
            return self.exceed(Limit::IncludeDepth, from);
        }
        let is_repeat = self.includes.loaded.contains_key(&address);
        let Some(file) = self.load(address, from) else { return };
        if self.includes.once.contains(&file.identity) || self.is_guarded(&file.scanned) {
            return;
        }
        if is_repeat {
            self.spend(file.scanned.lexemes.len() + file.scanned.remarks.len(), from);
        }
        self.readers.push(Reader::new(file, found_at));
    }

    /// Whether all of the file is one `#ifndef` group whose macro is defined.
    fn is_guarded(&mut self, scanned: &Scanned) -> bool {
        let word = |index: usize| scanned.lexemes.get(index).map_or("", |it| it.token.text);
        if (word(0), word(1)) != ("#", "ifndef") || !self.is_defined(word(2)) {
            return false;
        }
        self.spend(scanned.directives.len() / 8, scanned.lexemes[0].token.span);
        let mut depth = 0;
        let end = scanned.directives.iter().find(|&&hash| {
            let name = word(hash + 1);
            depth += i32::from(name.starts_with("if")) - i32::from(name == "endif");
            depth == 0 || depth == 1 && name.starts_with("el")
        });
        end.is_some_and(|&hash| word(hash + 1) == "endif" && hash + 2 == scanned.lexemes.len())
    }

    pub(super) fn pragma_once(&mut self) {
        self.includes.once.extend(self.readers.last().map(|reader| reader.file.identity.clone()));
    }

    fn load(&mut self, address: Address, from: Span) -> Option<Rc<LoadedFile<'a>>> {
        if let Some(file) = self.includes.loaded.get(&address) {
            return Some(Rc::clone(file));
        }
        let (name, text, provenance, identity) = match &address {
            Address::Embedded(folder, path) => {
                let name = format!("<cu2cl>/{path}");
                (name, folder.read(path)?.into(), Provenance::Library, address.clone())
            }
            Address::Disk(path) => {
                let name = path.display().to_string();
                let text =
                    read_text(path).map_err(|error| format!("cannot read `{name}`: {error}"));
                let text = text.map_err(|it| self.stop(Problem::new(Code::Io, from, it))).ok()?;
                let identity = Address::Disk(path.canonicalize().unwrap_or_else(|_| path.clone()));
                (name, text.into(), Provenance::Disk(path.clone()), identity)
            }
        };
        let scanned = self.add_file(name.clone(), text, provenance, from)?;
        let file = Rc::new(LoadedFile { name, scanned, address: address.clone(), identity });
        self.includes.loaded.insert(address, Rc::clone(&file));
        Some(file)
    }

    /// Adds text to the source map, and scans it.
    pub(super) fn add_file(
        &mut self,
        name: String,
        text: Cow<'static, str>,
        provenance: Provenance,
        from: Span,
    ) -> Option<Scanned<'a>> {
        if self.sources.next_offset() as usize + text.len() > Limit::Bytes.value() {
            self.exceed(Limit::Bytes, from);
            return None;
        }
        let file = self.sources.add_file(name, text, provenance, from);
        let text = match &file.text {
            Cow::Borrowed(embedded) => *embedded,
            Cow::Owned(text) => self.arena.alloc_str(text),
        };
        let most = Limit::Tokens.value().saturating_sub(self.budget.scanned_tokens);
        let scanned = scan(self.arena, text, file.start, most).map_err(|it| self.stop(it)).ok()?;
        self.budget.scanned_tokens += scanned.lexemes.len() + scanned.remarks.len();
        if self.budget.scanned_tokens > Limit::Tokens.value() {
            self.exceed(Limit::Tokens, from);
            return None;
        }
        Some(scanned)
    }
}

/// The text of a source, cut short where it is sure to be past the limit.
pub fn text_of(source: impl Read) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    source.take(Limit::Bytes.value() as u64 + 1).read_to_end(&mut bytes)?;
    decode(&bytes)
}

pub(super) fn read_text(path: &Path) -> std::io::Result<String> {
    text_of(std::fs::File::open(path)?)
}
