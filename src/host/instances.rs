//! Reads from an object file which kernels and variables the host compiler instantiated, and
//! numbers them. `runtime/include/cu2cl/stubs.h` describes the symbols.

use anyhow::{Context, Result, bail, ensure};
use cpp_demangle::{DemangleOptions, ParseOptions};
use object::{Object, ObjectSection, ObjectSymbol};
use serde::{Deserialize, Serialize};

use super::text::{SITE_PREFIX, Site, SiteKind};

/// Each list is in the order of the numbers that the object now holds.
#[derive(Default, Deserialize, Serialize)]
pub struct Instances {
    pub kernels: Vec<KernelInstance>,
    /// Qualified names, with template arguments.
    pub variables: Vec<String>,
}

#[derive(Deserialize, Serialize)]
pub struct KernelInstance {
    /// Qualified, with template arguments.
    pub name: String,
    /// An expression that names this kernel and no other.
    pub request: String,
}

struct Number {
    site: usize,
    arguments: String,
    pointer_type: String,
    file_offset: usize,
}

pub fn number_instances(object: &mut [u8], sites: &[Site]) -> Result<Instances> {
    let mut numbers = find_numbers(object)?;
    numbers.sort_by(|a, b| (a.site, &a.arguments).cmp(&(b.site, &b.arguments)));
    let mut instances = Instances::default();
    for Number { site, arguments, pointer_type, file_offset } in numbers {
        let site = sites.get(site).context("a symbol names an unknown site")?;
        let name = format!("{}{arguments}", site.name);
        let index = match site.kind {
            SiteKind::Variable => {
                instances.variables.push(name);
                instances.variables.len() - 1
            }
            SiteKind::Kernel { needs_signature } => {
                require_nameable(&name)?;
                let request = match needs_signature {
                    true => format!("static_cast<{pointer_type}>({name})"),
                    false => name.clone(),
                };
                instances.kernels.push(KernelInstance { name, request });
                instances.kernels.len() - 1
            }
        };
        object[file_offset..][..4].copy_from_slice(&u32::try_from(index)?.to_le_bytes());
    }
    Ok(instances)
}

fn require_nameable(name: &str) -> Result<()> {
    if name.contains("{lambda") || name.contains("$_") {
        bail!(
            "the kernel `{name}` takes a lambda from host code, which is not translated\n\
             help: pass a class with a `__device__ operator()`, declared outside any function"
        );
    }
    Ok(())
}

fn find_numbers(object: &[u8]) -> Result<Vec<Number>> {
    let file = object::File::parse(object).context("cannot read the host compiler's object")?;
    ensure!(file.is_64() && file.is_little_endian(), "the host must be 64-bit and little-endian");
    let mut numbers = Vec::new();
    for symbol in file.symbols() {
        let name = symbol.name().unwrap_or_default();
        if !name.starts_with("_ZN7__cu2cl12_GLOBAL__N_16NumberI") {
            continue;
        }
        let section = symbol.section_index().map(|index| file.section_by_index(index));
        let start = section.transpose()?.and_then(|section| section.file_range());
        let number = start.and_then(|(start, _)| {
            parse_number(&demangle(name)?, usize::try_from(start + symbol.address()).ok()?)
        });
        numbers.push(number.with_context(|| format!("cannot understand the symbol {name}"))?);
    }
    Ok(numbers)
}

fn demangle(name: &str) -> Option<String> {
    let depth = 1000;
    let options = ParseOptions::default().recursion_limit(depth);
    let symbol = cpp_demangle::Symbol::new_with_options(name, &options).ok()?;
    let text = symbol.demangle_with_options(&DemangleOptions::new().recursion_limit(depth)).ok()?;
    Some(text.replace("(anonymous namespace)::", ""))
}

/// Takes apart `…Number<…site_3<float, 256>, void (*)(float*)>::value`.
fn parse_number(demangled: &str, file_offset: usize) -> Option<Number> {
    let (_, rest) = demangled.strip_suffix(">::value")?.split_once(SITE_PREFIX)?;
    let (site, rest) = rest.split_at(rest.find(['<', ','])?);
    let length = if rest.starts_with('<') { bracketed_length(rest)? } else { 0 };
    let (arguments, pointer_type) = rest.split_at(length);
    Some(Number {
        site: site.parse().ok()?,
        arguments: as_source(arguments),
        pointer_type: as_source(pointer_type.strip_prefix(", ")?),
        file_offset,
    })
}

/// The length of the text up to the match of its first bracket.
fn bracketed_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(b"<(".contains(&byte)) - i32::from(b">)".contains(&byte));
        depth == 0
    })?;
    Some(end + 1)
}

/// Respells what a demangler prints and C++ does not read: the argument `&int add<3>(int)` is
/// `&add<3>`, and an empty pack leaves a stray comma.
fn as_source(demangled: &str) -> String {
    let mut text = demangled.replace(", >", ">").replace(", )", ")").replace(" >", ">");
    let mut searched = 0;
    while let Some(offset) = text[searched..].find('&') {
        let is_address = text[..searched + offset].trim_end().ends_with(['<', ',']);
        searched += offset + 1;
        if is_address {
            let (name, length) = name_of_entity(&text[searched..]);
            let name = name.to_owned();
            text.replace_range(searched..searched + length, &name);
        }
    }
    text
}

/// The name in the declaration that `text` begins with, and the length of that declaration.
fn name_of_entity(text: &str) -> (&str, usize) {
    let (mut start, mut index) = (0, 0);
    let skip_brackets = |index: usize| index + bracketed_length(&text[index..]).unwrap_or(1);
    loop {
        match text.as_bytes().get(index) {
            None | Some(b',' | b'>') => return (&text[start..index], index),
            Some(b'(') => return (&text[start..index], skip_brackets(index)),
            Some(b'<') => index = skip_brackets(index),
            Some(b' ') => (start, index) = (index + 1, index + 1),
            Some(_) => index += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::as_source;

    #[test]
    fn functions_as_arguments_lose_their_signatures() {
        assert_eq!(as_source("<&n::add(int, int), int&>"), "<&n::add, int&>");
        assert_eq!(as_source("<&unsigned int mix<2, a<b> >(int)>"), "<&mix<2, a<b>>>");
        assert_eq!(as_source("<&table, >"), "<&table>");
    }
}
