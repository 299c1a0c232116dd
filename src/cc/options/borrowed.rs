//! nvcc's options as the other commands take them: on their own command lines, and from a project's
//! list of commands. The environment has no say in these.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::names::{IGNORED_SWITCHES, IGNORED_WITH_VALUE, WITH_MACRO, WITH_VALUE, is_among};
use super::{Input, Language, Options, Parser};
use crate::settings::Settings;

/// Relative paths start at `directory`.
pub fn parse_in(directory: &Path, words: Vec<String>) -> Result<Options> {
    Parser { words: words.into(), directory: Some(directory.to_owned()), ..Parser::default() }
        .parse()
}

/// How many words after it belong to an option of nvcc's. `None` if it is none, or if it is a
/// one-letter option of the preprocessor with its value.
pub fn values_after(word: &str) -> Option<usize> {
    let name = word.split('=').next().unwrap_or_default();
    let is_named = |&(short, long): &(&str, &str)| name == short || name == long;
    if WITH_VALUE.iter().any(is_named) || is_among(IGNORED_WITH_VALUE, name) {
        return Some(usize::from(name == word));
    }
    let is_switch = is_among(IGNORED_SWITCHES, word)
        || WITH_MACRO.iter().any(|(switches, _)| is_among(switches, word))
        || !matches!(Parser::default().switch(word), Ok(false));
    let is_level = word.strip_prefix("-O").is_some_and(|level| level.parse::<u32>().is_ok());
    (is_switch || is_level || word.starts_with("-L") || word.starts_with("-l")).then_some(0)
}

/// An option and one item for it, whatever commas that has.
pub fn list_item(name: &str, item: &str) -> [String; 2] {
    [name.to_owned(), item.replace(',', "\\,")]
}

impl Options {
    /// For translating without the host compiler, which would define the macros of the options.
    pub fn standalone_settings(&self) -> Settings {
        let arch = self.settings.arch;
        let own = self.suffix_macros.iter().filter(|it| it.0 == arch).map(|it| it.1.as_str());
        let implied = own.chain(self.cuda_macros.iter().copied()).map(|text| {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            (name.to_owned(), Some(value.to_owned()))
        });
        let macros = implied.chain(self.settings.macros.iter().cloned()).collect();
        Settings { macros, ..self.settings.clone() }
    }

    /// Makes it a command that compiles just this file, and leaves nothing behind.
    pub fn set_source(&mut self, path: &Path, language: Language) {
        // The host compiler must not take it for an option.
        let path = if path.to_string_lossy().starts_with(['-', '@']) {
            &Path::new(".").join(path)
        } else {
            path
        };
        self.inputs = vec![Input::Source(path.to_owned(), language)];
        (self.keeps_files, self.is_verbose) = (false, false);
    }

    pub fn sources(&self) -> impl Iterator<Item = (&Path, Language)> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(path, language) => Some((path.as_path(), *language)),
            Input::Linker(_) => None,
        })
    }
}

impl Parser {
    pub(super) fn path(&self, written: &str) -> PathBuf {
        self.directory.as_deref().unwrap_or("".as_ref()).join(written)
    }

    /// The value of an option of the preprocessor. A forced include may also be on the search path.
    pub(super) fn preprocessor_value(&self, name: &str, written: &str) -> String {
        let path = self.path(written);
        match name {
            "-D" | "-U" => written.to_owned(),
            "-include" | "-imacros" if !path.is_file() => written.to_owned(),
            _ => path.to_string_lossy().into_owned(),
        }
    }
}
