//! The settings as the command's options, for the banner of a translation.

use std::path::Path;

use super::{FloatOptions, Settings};

impl Settings {
    /// Those that differ from the defaults and shape the output. Folders are left out, as they
    /// differ between machines.
    pub fn to_options(&self) -> Vec<String> {
        let default = Self::default();
        let FloatOptions { fast_math, ftz, prec_div, prec_sqrt, fmad } = self.floats;
        let mut options = Vec::new();
        for (name, text) in &self.macros {
            options.push(quoted(&match text.as_deref() {
                Some("1") => format!("-D{name}"),
                Some(text) => format!("-D{name}={text}"),
                None => format!("-U{name}"),
            }));
        }
        let mut add = |name: &str, values: &[String]| {
            options.extend(values.iter().map(|value| format!("--{name} {}", quoted(value))));
        };
        let changed = |is_changed: bool, value: String| Vec::from_iter(is_changed.then_some(value));
        add("include", &Vec::from_iter(self.forced_includes.iter().map(|it| file_name(it))));
        add("arch", &changed(self.arch != default.arch, format!("sm_{}", self.arch / 10)));
        let standard = format!("c++{}", self.standard / 100 % 100);
        add("std", &changed(self.standard != default.standard, standard));
        add("kernel", &self.kernels);
        add("instantiate", &self.instances);
        add("target", &changed(self.abilities.takes_ptx, "nvidia".into()));
        add("max-block", &changed(self.max_block != default.max_block, self.max_block.to_string()));
        add("fp64", &changed(self.demote_fp64, "demote".into()));
        add("fp64", &changed(self.abilities.has_doubles, "require".into()));
        for (name, choice) in
            [("ftz", ftz), ("prec-div", prec_div), ("prec-sqrt", prec_sqrt), ("fmad", fmad)]
        {
            add(name, choice.map(|it| it.to_string()).as_slice());
        }
        add("support-header", self.support_header.as_slice());
        let flags = [
            ("fast-math", fast_math),
            ("software-denormals", self.software_denormals),
            ("resumable", self.resumable),
            ("freeze-constants", self.freeze_constants),
            ("line-directives", self.line_directives),
            ("keep-going", self.keep_going),
        ];
        options.extend(
            flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("--{name}")),
        );
        options
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// For a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_ascii_alphanumeric() || "-_=+./:,".contains(it));
    if is_plain && !word.is_empty() {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
