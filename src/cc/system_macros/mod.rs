//! The macros of the host's pass: those that we give it, and those that its headers define.

mod probe;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::Options;
use super::warn;
use crate::headers::Folder;
use crate::lex::{Element, Preprocessed};
use crate::settings::host_compiler::{Change, Inclusion, Reading};
pub use probe::Probe;

/// The flags that give the host compiler CUDA's macros.
pub fn cuda_flags(options: &Options) -> Vec<String> {
    let header = Folder::Include.read("cu2cl/nvcc.h").expect("it is embedded");
    let definitions = header.lines().filter_map(|line| line.strip_prefix("#define "));
    let list = format!("-D__CUDA_ARCH_LIST__={}", options.settings.architecture_list());
    definitions.map(|it| format!("-D{}", it.replacen(' ', "=", 1))).chain([list]).collect()
}

/// Device code has x86-64's signed `char`. nvcc keeps it there whatever the host compiler is told.
pub fn check_sign_of_char(reading: &Reading) -> Result<()> {
    let is_defined = |name| reading.changes.iter().any(|change| change.name == name);
    if is_defined("__CHAR_UNSIGNED__") {
        ensure!(
            is_defined("__x86_64__"),
            "`char` is unsigned on this processor, and signed in device code\n\
             help: pass `-Xcompiler -fsigned-char`"
        );
        warn(
            "`char` is unsigned for the host compiler, and stays signed in device code, as in nvcc",
        );
    }
    Ok(())
}

/// Parts the output of `-E -dD`. The text has an empty line in the place of each definition.
pub fn separate(preprocessed: &[u8]) -> (Vec<u8>, Reading) {
    let (mut text, mut reading) = (Vec::with_capacity(preprocessed.len()), Reading::default());
    let Reading { inclusions, changes } = &mut reading;
    let (mut open, mut copied) = (Vec::new(), 0);
    for element in Preprocessed::new(preprocessed).elements() {
        let Element::Directive(place) = element else { continue };
        let line = &preprocessed[place.clone()];
        let directive = String::from_utf8_lossy(&line[1..]);
        match directive.trim_end().split_once(' ') {
            Some((word @ ("define" | "undef"), operand)) => {
                let name = operand.split([' ', '(']).next().unwrap_or_default().to_owned();
                let definition = (word == "define").then(|| operand.to_owned());
                changes.push(Change { name, definition });
                text.extend_from_slice(&preprocessed[copied..place.start]);
                copied = place.end;
            }
            Some(("", marker)) => {
                let (_, flags) = marker.rsplit_once('"').unwrap_or_default();
                if flags.contains('1') {
                    let path = marked_path(line);
                    let path = path.canonicalize().unwrap_or(path);
                    open.push(inclusions.len());
                    inclusions.push(Inclusion { path, changes: changes.len()..0, end: 0 });
                } else if flags.contains('2')
                    && let Some(index) = open.pop()
                {
                    inclusions[index].changes.end = changes.len();
                    inclusions[index].end = inclusions.len();
                }
            }
            _ => {}
        }
    }
    text.extend_from_slice(&preprocessed[copied..]);
    for index in open {
        (inclusions[index].changes.end, inclusions[index].end) = (changes.len(), inclusions.len());
    }
    (text, reading)
}

/// The path in a line marker, where it is written as a string literal.
fn marked_path(marker: &[u8]) -> PathBuf {
    let mut rest = marker.splitn(2, |&byte| byte == b'"').nth(1).unwrap_or_default();
    let mut path = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] | [b'"', ..] => return OsString::from_vec(path).into(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') * 64 + (b - b'0') * 8 + (c - b'0'), 4)
            }
            [b'\\', escaped, ..] => (escaped, 2),
            [byte, ..] => (byte, 1),
        };
        path.push(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_leave_the_text_and_keep_their_headers() {
        let preprocessed = "# 0 \"a.cu\"\n# 0 \"<built-in>\"\n#define OWN 1\n# 1 \"a.cu\"\n\
            # 1 \"/usr/include/outer.h\" 1 3 4\n# 1 \"/usr/include/inner.h\" 1 3 4\n\
            #define F(x) x\n# 2 \"/usr/include/outer.h\" 2 3 4\n# 2 \"a.cu\" 2\n#undef F\n\
            f('\"', \"R\", R\"x(\n#define KEPT )\"\n)x\");\n#define USERS\n";
        let (text, reading) = separate(preprocessed.as_bytes());
        let text = String::from_utf8(text).unwrap();
        assert_eq!(text.lines().count(), preprocessed.lines().count());
        assert!(text.contains("#define KEPT") && text.matches("#define").count() == 1, "{text}");
        let names: Vec<_> = reading.changes.iter().map(|change| &change.name).collect();
        assert_eq!(names, ["OWN", "F", "F", "USERS"]);
        let extents: Vec<_> = reading.inclusions.iter().map(|it| (&it.changes, it.end)).collect();
        assert_eq!(extents, [(&(1..2), 2); 2]);
    }

    #[test]
    fn a_markers_path_is_unescaped() {
        assert_eq!(marked_path(br#"# 1 "a\"b\\\303\251.h" 1"#), PathBuf::from("a\"b\\é.h"));
    }
}
