//! Gives everything a legal and unique name, and changes the author's only on a clash.
//!
//! ```text
//! // Before                        // After
//! int image::blur<2>(int local)    int image_blur_2(int local_)
//! ```
//!
//! Kernels choose first, since hosts ask for them by name; then the author's other declarations in
//! source order; then the library's; and last the fields and variables inside them. A
//! kernel's name depends on no other kernel, so two that want the same one are an error.

mod locals;
mod overloads;
mod reserved;
mod spelling;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::diagnostics::{Code, Problem};
use crate::ir::{self, ConstantKind, FunctionId, Item, Module, Origin, Struct};
use reserved::{Reach, is_reserved, reads_as_opaque_type};
use spelling::{Namer, identifier};

/// The names at file scope.
#[derive(Default)]
struct FileNames {
    taken: FxHashSet<String>,
    /// These also capture fields, variables and labels.
    macros: FxHashSet<String>,
    functions: FxHashMap<FunctionId, String>,
    /// The words in builtins' templates.
    template_words: FxHashSet<String>,
    /// The functions that snippets' macros call, which a variable could hide where they expand.
    called_by_macros: Vec<String>,
    namer: Namer,
}

pub fn run(module: &mut Module, context: &mut Context) {
    let reach = module.reach(&module.roots);
    let mut file = FileNames::of_support(module, &reach);
    for &id in &reach.aliases {
        let alias = &mut module.aliases[id];
        // `uint32_t` and `size_t` read better as what OpenCL C calls them.
        if alias.origin.is_library || is_reserved(&alias.name, Reach::Inner) {
            alias.name = alias.scalar.name().to_owned();
        }
    }
    let mut items = declared_items(module);
    for &item in &items {
        let (name, origin) = entry(module, item);
        *name = first_choice(name, origin.is_library);
    }
    overloads::distinguish(module, &reach.functions);

    items.sort_by_cached_key(|&item| {
        let is_kernel = matches!(item, Item::Function(id) if module.functions[id].kernel.is_some());
        let (name, origin) = entry(module, item);
        let is_own_name = *name == origin.source_name && !is_reserved(name, Reach::File);
        (!is_kernel, origin.is_library, !is_own_name, origin.position)
    });
    // A whole program finds its kernels by number, so there any name will do.
    if !context.settings.is_whole_program {
        refuse_clashing_kernels(module, &items, context);
    }
    let inner_names = inner_names(module, &reach);
    for item in items {
        file.give(module, item, &inner_names);
    }

    for &id in &reach.structs {
        rename_fields(&mut module.structs[id], &file);
    }
    for &id in &reach.functions {
        let arguments = rename_template_arguments(module, id, &file);
        let mut function = std::mem::take(&mut module.functions[id]);
        locals::rename(&mut function, module, &file, &arguments);
        module.functions[id] = function;
    }
}

/// Reports each kernel that wants the name of one before it in `items`.
fn refuse_clashing_kernels(module: &Module, items: &[Item], context: &mut Context) {
    let mut owners = FxHashMap::default();
    for &item in items {
        let Item::Function(id) = item else { continue };
        let function = &module.functions[id];
        if function.kernel.is_none() {
            continue;
        }
        let name = Namer::default().nearest(&function.name, Reach::File, |_| false);
        let owner = *owners.entry(name.clone()).or_insert(id);
        let (first, second) = (&module.functions[owner].origin, &function.origin);
        // Instances for different lambdas have one name in C++ too, and can only be numbered.
        if first.source_name != second.source_name {
            let message = format!(
                "the kernels `{}` and `{}` would both be named `{name}` in OpenCL C",
                first.source_name, second.source_name
            );
            let problem = Problem::new(Code::InvalidKernel, second.span, message)
                .note(first.span, "this one has the name")
                .help("rename one, or translate them one at a time with `--kernel`");
            context.problems.push((id, problem));
        }
    }
}

impl FileNames {
    /// The names that builtins' templates and snippets use or define.
    fn of_support(module: &Module, reach: &ir::Reach) -> Self {
        let mut file = Self::default();
        for &id in &reach.builtins {
            let template = module.builtins[id].template(&[]).unwrap_or_default();
            file.template_words.extend(ir::words(&template).map(str::to_owned));
        }
        for snippet in module.snippets() {
            let calls = snippet.macro_words.iter().filter(|word| is_reserved(word, Reach::File));
            file.called_by_macros.extend(calls.cloned());
            file.template_words.extend(snippet.macro_words);
            file.macros.extend(snippet.macros);
        }
        file
    }

    /// Whether a new name for a variable could hide something, or be replaced by a macro.
    fn claims(&self, name: &str) -> bool {
        self.taken.contains(name) || self.macros.contains(name) || is_reserved(name, Reach::File)
    }

    fn give(&mut self, module: &mut Module, item: Item, inner_names: &FxHashSet<String>) {
        let (is_macro, is_authors_macro) = match item {
            Item::Constant(id) => (
                !module.is_enumerable(id),
                matches!(module.constants[id].kind, ConstantKind::Macro { .. }),
            ),
            _ => (false, false),
        };
        let (name, _) = entry(module, item);
        if matches!(item, Item::Struct(_) | Item::Alias(_)) && reads_as_opaque_type(name) {
            name.insert_str(0, "user_");
        }
        let is_taken = |name: &str| {
            self.taken.contains(name)
                || self.macros.contains(name)
                || is_macro && self.template_words.contains(name)
                // A constant that only we made a macro of gives way to variables and fields.
                || is_macro && !is_authors_macro && inner_names.contains(name)
        };
        *name =
            self.namer.nearest(name, if is_macro { Reach::Macro } else { Reach::File }, is_taken);
        self.taken.insert(name.clone());
        if is_macro {
            self.macros.insert(name.clone());
        }
        if let Item::Function(id) = item {
            self.functions.insert(id, name.clone());
        }
    }
}

/// What the output declares at file scope.
fn declared_items(module: &Module) -> Vec<Item> {
    let mut items = module.items(&module.roots);
    items.retain(|&item| module.declared_origin(item).is_some());
    items
}

fn entry(module: &mut Module, item: Item) -> (&mut String, &Origin) {
    match item {
        Item::Alias(id) => {
            let ir::Alias { name, origin, .. } = &mut module.aliases[id];
            (name, origin)
        }
        Item::Constant(id) => {
            let ir::Constant { name, origin, .. } = &mut module.constants[id];
            (name, origin)
        }
        Item::Function(id) => {
            let ir::Function { name, origin, .. } = &mut module.functions[id];
            (name, origin)
        }
        Item::Global(id) => {
            let ir::Global { variable, origin, .. } = &mut module.globals[id];
            (&mut variable.name, origin)
        }
        Item::Struct(id) => {
            let Struct { name, origin, .. } = &mut module.structs[id];
            (name, origin)
        }
        Item::Builtin(_) => unreachable!("a builtin has no declaration"),
    }
}

/// Where the library's name is one for compilers to use, it says that it is CUDA's: `cuda_float3`,
/// `cuda_shfl_sync`.
fn first_choice(hint: &str, is_library: bool) -> String {
    let name = identifier(hint);
    if is_library && (name.starts_with('_') || is_reserved(&name, Reach::File)) {
        format!("cuda_{}", name.trim_start_matches("cu2cl_").trim_start_matches('_'))
            .replace("___", "_")
    } else if is_library {
        name.replace("___", "_")
    } else {
        name
    }
}

fn inner_names(module: &Module, reach: &ir::Reach) -> FxHashSet<String> {
    let fields = reach.structs.iter().flat_map(|&id| &module.structs[id].fields);
    let locals =
        reach.functions.iter().map(|&id| &module.functions[id]).flat_map(|function| {
            function.declared_locals().into_iter().map(|id| &function.locals[id])
        });
    fields.map(|field| &field.variable).chain(locals).map(|inner| inner.name.clone()).collect()
}

/// They hide nothing that their function uses. Gives their names.
fn rename_template_arguments(
    module: &mut Module,
    function: FunctionId,
    file: &FileNames,
) -> FxHashSet<String> {
    let (arguments, mut names) = (module.template_arguments(function), FxHashSet::default());
    if arguments.is_empty() {
        return names;
    }
    // A macro's names are looked up where it is used.
    let mut used =
        ir::post_order(module.dependencies(Item::Function(function)), |item| match item {
            Item::Constant(_) => module.dependencies(item),
            _ => Vec::new(),
        });
    used.retain(|&item| module.declared_origin(item).is_some());
    let used: FxHashSet<_> = used.into_iter().map(|item| entry(module, item).0.clone()).collect();
    for id in arguments {
        let name = &mut module.constants[id].name;
        *name = Namer::default().nearest(&identifier(name), Reach::File, |name| {
            [&names, &used, &file.macros, &file.template_words].iter().any(|it| it.contains(name))
        });
        names.insert(name.clone());
    }
    names
}

fn rename_fields(record: &mut Struct, file: &FileNames) {
    let hints: FxHashSet<String> =
        record.fields.iter().map(|field| identifier(&field.variable.name)).collect();
    let mut used = FxHashSet::default();
    let mut namer = Namer::default();
    for field in &mut record.fields {
        let hint = identifier(&field.variable.name);
        field.variable.name = namer.nearest(&hint, Reach::Inner, |name| {
            used.contains(name)
                || file.macros.contains(name)
                || name != hint && hints.contains(name)
        });
        used.insert(field.variable.name.clone());
    }
}
