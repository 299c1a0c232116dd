//! Writes the host compiler's side of CUDA's headers from the device's, so that the two agree.
//!
//! The host gets each header of `include/` as it is. Where one enables parts of the library, the
//! host gets those in `shared/` whole, and of the rest all that is not the body of a device function.

use std::collections::{BTreeMap, BTreeSet};

use crate::declared::{Declared, Kind, has, is_attribute, without_header};
use crate::lex::Token;
use crate::outline::Outline;
use crate::parts::Part;
use crate::tables::Files;

const OPENING: &str = "#pragma GCC system_header\n";

pub fn headers(include: &Files, library: &Files, parts: &[Part]) -> Files {
    let mut files = Files::new();
    for (path, text) in include {
        let lines = text.lines().map(|line| match line.strip_prefix("#pragma cu2cl enable ") {
            Some(name) => {
                let path = format!("cu2cl/parts/{name}.h");
                let line = format!("#include <{path}>\n");
                files.insert(path, enabled_parts(name, library, parts));
                line
            }
            None => format!("{line}\n"),
        });
        let text = OPENING.to_owned() + &lines.collect::<String>();
        files.insert(path.clone(), text);
    }
    for (path, text) in library.iter().filter(|(path, _)| path.starts_with("shared/")) {
        files.insert(format!("cu2cl/{path}"), text.clone());
    }
    files.insert("cu2cl/device_builtins.def".into(), builtins(parts));
    files
}

fn enabled_parts(name: &str, library: &Files, parts: &[Part]) -> String {
    let mut text = String::new();
    if library.contains_key(&format!("shared/host/{name}.h")) {
        text += &format!("#include <cu2cl/shared/host/{name}.h>\n");
    }
    for part in parts.iter().filter(|it| it.needs == [name] && !it.path.starts_with("shared/")) {
        // Programs define overloads of the built-in functions for old devices, and for the host.
        let is_builtin =
            |it: &Declared| it.scope.is_empty() && it.names.iter().any(|it| it.1 == Kind::Function);
        let wanted = part.declarations.iter().filter(|it| !is_builtin(it));
        text.extend(wanted.map(|declared| without_device_code(declared.tokens)));
    }
    format!(
        "#ifndef __CU2CL_PARTS_{name}\n#define __CU2CL_PARTS_{name}\n{OPENING}\
         #include <cuda_runtime.h>\n#ifdef __cplusplus\nextern \"C++\" {{\n\
         #include <cu2cl/entry_points.h>\n{text}}}\n#endif\n#endif\n"
    )
}

/// A declaration as the host compiler gets it, on lines of its own.
fn without_device_code(tokens: &[Token]) -> String {
    let rest = without_header(tokens);
    let outline = Outline::new(rest);
    let find = |text| outline.top_level(outline.all()).find(|&index| rest[index].text == text);
    let header = &tokens[..tokens.len() - rest.len()];
    let Some(brace) = find("{").filter(|&brace| brace + 1 < rest.len()) else {
        return spell(tokens) + "\n";
    };
    let head = spell(header) + &spell(&rest[..brace]);
    if find("(").is_none_or(|parameters| parameters > brace) {
        if !has(&rest[..1], &["struct", "class"]) {
            return spell(tokens) + "\n";
        }
        let end = outline.after(brace);
        let members = outline.declarations(brace + 1..end - 1);
        let members: String = members.map(|it| without_device_code(&rest[it.tokens])).collect();
        return format!("{head}{{\n{members}{}\n", spell(&rest[end - 1..]));
    }
    let is_deduced = find("auto").is_some() && find("->").is_none();
    let initialisers = find(":").filter(|&colon| Some(colon) > find("(") && colon < brace);
    let does_nothing = initialisers.is_none() && outline.after(brace) == brace + 2;
    let text = if does_nothing || find("constexpr").is_some() {
        spell(tokens)
    } else {
        let head = spell(header) + &spell(&rest[..initialisers.unwrap_or(brace)]);
        head + "{ __cu2cl_device_only(__func__); }"
    };
    if is_deduced { format!("#if __cplusplus >= 201402L\n{text}\n#endif\n") } else { text + "\n" }
}

/// Without attributes, which are all marks for the translator.
fn spell(tokens: &[Token]) -> String {
    let (outline, mut text, mut index) = (Outline::new(tokens), String::new(), 0);
    while let Some(token) = tokens.get(index) {
        if is_attribute(&tokens[index..]) {
            index = outline.after(index);
        } else {
            text.extend([token.text, " "]);
            index += 1;
        }
    }
    text
}

/// A line for each function that only the device has, as `cu2cl/device_builtins.h` expects.
fn builtins(parts: &[Part]) -> String {
    let is_builtin = |name: &str| {
        let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
        has_prefix(&["__", "atomic", "clock64"])
            && !has_prefix(&["__builtin", "__assert", "__cu2cl"])
    };
    let mut results: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    let mut with_pointers = BTreeSet::new();
    let parts = parts.iter().filter(|it| it.needs.is_empty() && !it.path.starts_with("shared/"));
    for declared in parts.flat_map(Part::all_declarations).filter(|it| it.scope.is_empty()) {
        let [(name, Kind::Function)] = declared.names[..] else { continue };
        let rest = without_header(declared.tokens);
        let mut halves = rest.split(|token| token.text == name).map(spell);
        let [result, parameters] = [(); 2].map(|()| halves.next().unwrap_or_default());
        let words =
            result.split(' ').filter(|it| !matches!(*it, "inline" | "constexpr" | "__device__"));
        let is_dependent = has(&declared.tokens[..1], &["template"]) && result != "void ";
        if is_builtin(name) {
            let result =
                if is_dependent { String::new() } else { words.collect::<Vec<_>>().join(" ") };
            results.entry(name).or_default().insert(result);
            let first = parameters.split([',', ')']).next().unwrap_or_default();
            with_pointers.extend(first.contains('*').then_some(name));
        }
    }
    let line = |(name, results): (&str, BTreeSet<String>)| match results.first() {
        Some(only) if results.len() == 1 && !only.is_empty() => {
            format!("__CU2CL_RETURNS({only}, {name})\n")
        }
        _ if with_pointers.contains(name) => format!("__CU2CL_RETURNS_POINTEE({name})\n"),
        _ if name.ends_with("_sync") => format!("__CU2CL_RETURNS_SECOND({name})\n"),
        _ => format!("__CU2CL_RETURNS_FIRST({name})\n"),
    };
    results.into_iter().map(line).collect()
}
