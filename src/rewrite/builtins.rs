//! The builtins that passes make for themselves.

use crate::ir::{Builtin, BuiltinId, Mark, Module, Struct, mark};

/// A builtin without effects, from its `opencl` template and the snippet that it needs.
pub fn pure_builtin(module: &mut Module, template: &str, snippet: Option<&str>) -> BuiltinId {
    let mark = |mark: &str, argument: Option<&str>| Mark {
        name: mark.to_owned(),
        arguments: argument.map(str::to_owned).into_iter().collect(),
    };
    let mut marks = vec![mark("opencl", Some(template)), mark("pure", None)];
    marks.extend(snippet.map(|name| mark("support", Some(name))));
    module.builtins.alloc(Builtin { name: snippet.unwrap_or(template).to_owned(), marks })
}

/// A builtin with effects, from its `opencl` template, the snippet that it needs and its other
/// marks.
pub fn helper(module: &mut Module, template: &str, snippet: &str, flags: &[&str]) -> BuiltinId {
    let marks = [("opencl", template), ("support", snippet)]
        .map(|(name, text)| Mark { name: name.to_owned(), arguments: vec![text.to_owned()] });
    let flags = flags.iter().map(|&name| Mark { name: name.to_owned(), arguments: Vec::new() });
    let marks = marks.into_iter().chain(flags).collect();
    module.builtins.alloc(Builtin { name: snippet.to_owned(), marks })
}

/// Whether a struct is one of CUDA's vector types that OpenCL has too.
pub fn is_opencl_vector(record: &Struct) -> bool {
    mark(&record.origin.marks, "vector").is_some()
        && record.size == record.alignment
        && matches!(record.fields.len(), 2 | 4)
}
