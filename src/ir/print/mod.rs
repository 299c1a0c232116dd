//! The intermediate form as text, for `--emit ir`. `docs/command.md` describes the notation.
//!
//! It shows what the roots reach, without comments and typedefs. It also prints a module that
//! breaks the rules, since that is when it is needed most.

mod expressions;
mod statements;

use crate::marks::Effects;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{
    Function, FunctionId, Item, LocalId, Marks, Module, Space, Storage, StructId, Type, Variable,
};
use crate::manifest::BlockShape;

impl Module {
    /// Each item comes after those that it names.
    pub fn to_text(&self) -> String {
        let mut items = self.items(&self.roots);
        items.retain(|item| !matches!(item, Item::Alias(_)));
        let mut names = Names::default();
        items.iter().for_each(|&item| names.add(item, &self.wanted_name(item)));
        let mut printer = Printer {
            module: self,
            items: names,
            locals: Names::default(),
            function: None,
            text: String::new(),
            depth: 0,
        };
        items.into_iter().for_each(|item| printer.item(item));
        printer.text.trim().to_owned() + "\n"
    }

    fn wanted_name(&self, item: Item) -> String {
        match item {
            Item::Alias(id) => self.aliases[id].name.clone(),
            Item::Builtin(id) => format!("@{}", self.builtins[id].name),
            Item::Constant(id) => self.constants[id].name.clone(),
            Item::Function(id) => self.functions[id].name.clone(),
            Item::Global(id) => format!("@{}", self.globals[id].variable.name),
            Item::Struct(id) => self.structs[id].name.clone(),
        }
    }
}

/// Tells apart those that want one name: `x`, `x.1`, `x.2`.
struct Names<K> {
    given: FxHashMap<K, String>,
    counts: FxHashMap<String, usize>,
}

impl<K> Default for Names<K> {
    fn default() -> Self {
        Self { given: FxHashMap::default(), counts: FxHashMap::default() }
    }
}

impl<K: Eq + Hash> Names<K> {
    fn add(&mut self, key: K, wanted: &str) {
        let count = self.counts.entry(wanted.to_owned()).or_default();
        let is_free = *count == 0 && !wanted.is_empty();
        self.given.insert(key, if is_free { wanted.into() } else { format!("{wanted}.{count}") });
        *count += 1;
    }

    fn get(&self, key: K) -> &str {
        self.given.get(&key).map_or("<undeclared>", String::as_str)
    }
}

struct Printer<'m> {
    module: &'m Module,
    items: Names<Item>,
    locals: Names<LocalId>,
    function: Option<&'m Function>,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    /// Sets what `print` writes between blank lines.
    fn paragraph(&mut self, print: impl FnOnce(&mut Self)) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        print(self);
        self.text.push('\n');
    }

    fn item(&mut self, item: Item) {
        let (module, name) = (self.module, self.items.get(item));
        match item {
            Item::Alias(_) => {}
            Item::Builtin(id) => {
                let own = &module.builtins[id].marks;
                self.line(&format!("builtin {name}{}{};", marks(own), effects(own.effects())));
            }
            Item::Constant(id) => {
                let value = &module.constants[id].value;
                self.line(&format!("const {} {name} = {};", self.ty(&value.ty), self.full(value)));
            }
            Item::Global(id) => {
                let global = &module.globals[id];
                self.line(&format!(
                    "{} {}{}{};",
                    storage(global.storage),
                    self.variable(&global.variable, name),
                    marks(&global.origin.marks),
                    self.initializer(global.initializer.as_ref()),
                ));
            }
            Item::Function(id) => self.paragraph(|printer| printer.function(id)),
            Item::Struct(id) => self.paragraph(|printer| printer.record(id)),
        }
    }

    fn record(&mut self, id: StructId) {
        let record = &self.module.structs[id];
        self.line(&format!(
            "{} {} size({}) align({}){} {{",
            if record.is_union { "union" } else { "struct" },
            self.items.get(Item::Struct(id)),
            record.size,
            record.alignment,
            marks(&record.origin.marks),
        ));
        for field in &record.fields {
            let variable = self.variable(&field.variable, &field.variable.name);
            self.line(&format!("    {variable} offset({});", field.offset));
        }
        self.line("}");
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        (self.function, self.locals) = (Some(function), Names::default());
        for local in function.declared_locals() {
            self.locals.add(local, &function.locals[local].name);
        }
        let kernel = function.kernel.as_ref();
        let bounds = kernel.and_then(|kernel| kernel.launch_bounds);
        let shape = kernel.map(|kernel| kernel.block_shape);
        let attributes = words([
            (function.is_force_inline, "always_inline"),
            (function.is_no_inline, "noinline"),
            (kernel.is_some_and(|kernel| kernel.needs_pocl_cbs), "needs_pocl_cbs"),
            (shape == Some(BlockShape::OneRowOrWholeWarps), "one_row_or_whole_warps"),
            (shape == Some(BlockShape::WholeWarps), "whole_warps"),
            (function.resumable().is_some(), "resumable"),
            (function.resumable().is_some_and(|form| form.may_park), "may_park"),
        ]);
        let head = format!(
            "{}{} {}({}){}{attributes}{}",
            if kernel.is_some() { "kernel " } else { "" },
            self.ty(&function.result),
            self.items.get(Item::Function(id)),
            list(&function.parameters, |&id| self.local(id)),
            bounds.map(|(threads, _)| format!(" max_threads({threads})")).unwrap_or_default(),
            marks(&function.origin.marks),
        );
        self.block(&format!("{head} "), &function.body);
        self.line("}");
    }

    fn local(&self, id: LocalId) -> String {
        let function = self.function.expect("only a function has locals");
        self.variable(&function.locals[id], self.locals.get(id))
    }

    fn variable(&self, variable: &Variable, name: &str) -> String {
        let qualifiers = words([
            (variable.space != Space::Private, variable.space.name()),
            (variable.is_saved, "saved"),
            (variable.is_const, "const"),
            (variable.is_volatile, "volatile"),
            (variable.is_restrict, "restrict"),
        ]);
        let alignment = variable.alignment.map(|it| format!(" align({it})")).unwrap_or_default();
        format!("{}{qualifiers} {name}{alignment}", self.ty(&variable.ty))
    }

    fn ty(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "void".to_owned(),
            Type::Scalar(scalar) => scalar.name().to_owned(),
            Type::Struct(id) => self.items.get(Item::Struct(*id)).to_owned(),
            Type::Pointer(pointer) => {
                let qualifiers = words([
                    (pointer.space != Space::Private, pointer.space.name()),
                    (pointer.is_const, "const"),
                    (pointer.is_volatile, "volatile"),
                    (pointer.may_alias, "may_alias"),
                ]);
                format!("{}{qualifiers}*", self.ty(&pointer.pointee))
            }
            Type::Array(..) => {
                let (mut text, mut rest) = (self.ty(ty.without_arrays()), ty);
                while let Type::Array(element, length) = rest {
                    text += &format!("[{length}]");
                    rest = element;
                }
                text
            }
        }
    }
}

fn storage(storage: Storage) -> &'static str {
    match storage {
        Storage::Device => "device",
        Storage::Managed => "managed",
        Storage::Constant => "constant",
        Storage::Frozen => "frozen",
        Storage::Shared => "shared",
        Storage::ExternShared => "extern shared",
    }
}

fn marks(marks: &Marks) -> String {
    let text = marks.to_string();
    if text.is_empty() { text } else { format!(" [{text}]") }
}

fn effects(effects: Effects) -> String {
    words([
        (effects.reads, "reads"),
        (effects.writes, "writes"),
        (effects.synchronises, "synchronises"),
        (effects.may_stop, "may_stop"),
        (effects.uses_position, "uses_position"),
        (effects.varies, "varies"),
    ])
}

/// The words that apply, each after a space.
fn words<const N: usize>(words: [(bool, &str); N]) -> String {
    words.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, word)| [" ", word]).collect()
}

fn list<T>(items: impl IntoIterator<Item = T>, print: impl FnMut(T) -> String) -> String {
    items.into_iter().map(print).collect::<Vec<_>>().join(", ")
}
