//! The macros of the system's headers, which the device pass never reads.
//!
//! It has its own standard headers, so it gets only the macros that it has missed by name.

use rustc_hash::FxHashMap;

use crate::Diagnostic;

#[derive(Default)]
pub struct SystemMacros {
    /// By name: the name with any parameters, and the text.
    definitions: FxHashMap<String, (String, String)>,
}

impl SystemMacros {
    /// Reads the output of the host compiler's `-E -dD`.
    pub fn new(preprocessed: &[u8]) -> Self {
        let mut definitions = FxHashMap::default();
        let mut is_in_system_header = false;
        for line in String::from_utf8_lossy(preprocessed).lines() {
            if line.starts_with("# ") {
                is_in_system_header = line.ends_with(" 3")
                    || line.ends_with(" 3 4")
                    || line.contains("\"<built-in>\"");
            } else if let Some(name) = line.strip_prefix("#undef ") {
                definitions.remove(name);
            } else if let Some(definition) = line.strip_prefix("#define ")
                && is_in_system_header
            {
                let (head, text) = definition.split_once(' ').unwrap_or((definition, ""));
                let name = head.split_once('(').map_or(head, |(name, _)| name);
                definitions.insert(name.to_owned(), (head.to_owned(), text.to_owned()));
            }
        }
        Self { definitions }
    }

    /// Hands out a definition, once, in the form of `Settings::macros`.
    pub fn take(&mut self, name: &str) -> Option<(String, Option<String>)> {
        self.definitions.remove(name).map(|(head, text)| (head, Some(text)))
    }
}

/// The name that a diagnostic misses, which a system header might define.
pub fn missed_name(diagnostic: &Diagnostic) -> Option<&str> {
    let may_be_macro = matches!(diagnostic.code, "undeclared" | "unread-header");
    diagnostic.message.split('`').nth(1).filter(|_| may_be_macro)
}
