//! The OpenCL C that builtins stand for: their templates, and the support snippets that they need.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builtin, BuiltinId, Expr, ExprKind, Marks, Module, Space, StmtKind, post_order};
use crate::marks::Extension;
use crate::{headers, tables};

/// The snippet of this name. If there is none, the build fails.
macro_rules! snippet {
    ($name:literal) => {{
        const SNIPPET: &$crate::headers::Snippet = $crate::ir::snippet_named($name);
        SNIPPET
    }};
}
pub(crate) use snippet;

/// For [`snippet!`], which calls it at compile time.
pub const fn snippet_named(name: &str) -> &'static headers::Snippet {
    const fn are_equal(one: &[u8], other: &[u8]) -> bool {
        match (one, other) {
            ([a, one @ ..], [b, other @ ..]) => *a == *b && are_equal(one, other),
            _ => one.is_empty() && other.is_empty(),
        }
    }
    let mut rest = tables::snippets();
    while let [first, others @ ..] = rest {
        if are_equal(first.name.as_bytes(), name.as_bytes()) {
            return first;
        }
        rest = others;
    }
    panic!("the library has no snippet of this name")
}

/// A snippet as a module needs it, with its `$space` filled in.
pub struct SnippetInstance {
    pub name: &'static str,
    /// With its space.
    pub full_name: String,
    /// The full names of those that must precede it.
    pub prerequisites: Vec<String>,
    /// The module names it, and not only another snippet.
    pub is_named: bool,
    pub text: String,
    pub macros: Vec<String>,
    pub macro_words: Vec<String>,
    /// What a device must have to compile it.
    pub extensions: Vec<String>,
}

impl SnippetInstance {
    fn new(request @ (name, space): Request) -> Self {
        let snippet = lookup(name);
        let fill = |text: &str| text.replace("$space", space.unwrap_or_default().name());
        Self {
            name,
            full_name: fill(name),
            prerequisites: prerequisites(request).iter().map(|(name, _)| fill(name)).collect(),
            is_named: false,
            text: fill(snippet.text),
            macros: snippet.macros.iter().copied().map(fill).collect(),
            macro_words: snippet.macro_words.iter().copied().map(fill).collect(),
            extensions: Vec::new(),
        }
    }

    /// Every snippet for every space, each after its prerequisites.
    pub fn all() -> Vec<Self> {
        let spaces = [Space::Private, Space::Global, Space::Local, Space::Constant];
        let snippets = MARKING.into_iter().chain(tables::snippets());
        let requests =
            snippets.flat_map(|snippet| spaces.map(|space| request(snippet, Some(space))));
        post_order(requests, prerequisites).into_iter().map(Self::new).collect()
    }
}

/// Those for what stands before kernels and loops. Any other snippet may depend on them.
const MARKING: [&headers::Snippet; 5] = [
    snippet!("CU2CL_LARGE_GROUPS"),
    snippet!("CU2CL_LAUNCH_BOUNDS"),
    snippet!("CU2CL_WARPS"),
    snippet!("CU2CL_UNROLL"),
    snippet!("CU2CL_RELIES_ON"),
];

/// A snippet's name as the library writes it, and the space for its `$space`, if it has one.
type Request = (&'static str, Option<Space>);

impl Builtin {
    /// The `opencl` mark's text, for a call with these arguments.
    pub fn template(&self, arguments: &[Expr]) -> Option<String> {
        let template = self.marks.opencl.as_ref()?.text();
        Some(template.replace("$space", first_space(arguments).name()))
    }
}

impl Module {
    /// A builtin of a pass's own, named after its first snippet or else its template.
    pub fn add_builtin(&mut self, marks: Marks) -> BuiltinId {
        let snippet = marks.support.first().map(|snippet| snippet.name);
        let name = snippet.or(marks.opencl.as_ref().map(|it| it.text())).unwrap_or_default();
        self.builtins.alloc(Builtin { name: name.to_owned(), marks })
    }

    /// As [`Self::add_builtin`], unless there is one with these marks already.
    pub fn builtin_for(&mut self, marks: Marks) -> BuiltinId {
        let known = self.builtins.iter().rev().find(|(_, it)| it.marks == marks).map(|(id, _)| id);
        known.unwrap_or_else(|| self.add_builtin(marks))
    }

    /// The snippets that the roots need, each after its prerequisites.
    pub fn snippets(&self) -> Vec<SnippetInstance> {
        let mut seen = FxHashSet::default();
        let mut uses = Vec::new();
        for function in self.callee_first(&self.roots) {
            self.functions[function].body.walk_expressions(&mut |expr| {
                if let ExprKind::Builtin(id, arguments) = &expr.kind
                    && seen.insert((*id, first_space(arguments)))
                {
                    uses.push((&self.builtins[*id], first_space(arguments)));
                }
            });
        }

        // A snippet may assume only the extensions that all its users need.
        let mut assumed: FxHashMap<Request, Option<Extension>> = FxHashMap::default();
        let mut named: Vec<_> = self.marking_snippets().map(|it| request(it, None)).collect();
        let mut order = post_order(named.clone(), prerequisites);
        assumed.extend(order.iter().map(|&request| (request, None)));
        for (Builtin { marks, .. }, space) in uses {
            let requests = marks.support.iter().map(|snippet| request(snippet, Some(space)));
            named.extend(requests.clone());
            for request in post_order(requests, prerequisites) {
                let common = assumed.entry(request).or_insert_with(|| {
                    order.push(request);
                    marks.extension
                });
                *common = common.filter(|&extension| marks.extension == Some(extension));
            }
        }

        let snippets = order.into_iter().map(|request| {
            let doubles = lookup(request.0).needs_doubles.then_some(Extension::Fp64);
            let extensions: BTreeSet<_> = assumed[&request].into_iter().chain(doubles).collect();
            SnippetInstance {
                is_named: named.contains(&request),
                extensions: extensions.into_iter().map(|it| it.name().to_owned()).collect(),
                ..SnippetInstance::new(request)
            }
        });
        snippets.collect()
    }

    /// Those of `MARKING` that it needs.
    pub fn marking_snippets(&self) -> impl Iterator<Item = &'static headers::Snippet> {
        let kernels = || self.roots.iter().filter_map(|&id| self.functions[id].kernel.as_ref());
        let (mut unrolls_barriers, mut has_guards) = (false, false);
        for function in self.callee_first(&self.roots) {
            has_guards = has_guards
                || !self.template_arguments(function).is_empty()
                || self.functions[function].locals.values().any(|it| it.enumerated.is_some());
            self.functions[function].body.walk_statements(&mut |statement| {
                unrolls_barriers |= matches!(&statement.kind, StmtKind::Loop(repeat)
 if repeat.unroll.is_some_and(|it| it.repeats_barriers));
            });
        }
        let needs = [
            kernels().next().is_some(),
            kernels().any(|it| it.largest_group().is_some()),
            kernels().any(|it| it.uses_warps),
            unrolls_barriers,
            has_guards,
        ];
        MARKING
            .into_iter()
            .zip(needs)
            .filter_map(|(snippet, is_needed)| is_needed.then_some(snippet))
    }
}

/// The runs of letters, digits and underscores in OpenCL C text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn first_space(arguments: &[Expr]) -> Space {
    let first = arguments.iter().find_map(|argument| argument.ty.as_pointer());
    first.map_or(Space::Private, |pointer| pointer.space)
}

fn request(snippet: &headers::Snippet, space: Option<Space>) -> Request {
    (snippet.name, space.filter(|_| snippet.is_per_space))
}

fn prerequisites((name, space): Request) -> Vec<Request> {
    lookup(name).prerequisites.iter().map(|name| request(lookup(name), space)).collect()
}

fn lookup(name: &str) -> &'static headers::Snippet {
    headers::snippet(name).expect("the build checks the names of snippets")
}
