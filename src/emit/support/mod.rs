//! Support code: the snippets, and the library's functions. It ends the file, so that the author's
//! code comes first, after only what C needs declared before it.

mod conditions;
mod header;
mod prototypes;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Printer, comments, layout};
use crate::ir::{self, ExprKind, Item, Module, SnippetInstance, snippet};
use crate::settings::Abilities;
pub use header::shared_header;

const DECLARATIONS: &str = "Declarations for the support code, which is at the end";
const DEFINITIONS: &str = "Support code: what CUDA has and OpenCL C lacks";

/// Where the snippets stand.
#[derive(Clone, Copy)]
pub enum Place<'s> {
    /// Before all else, as do the library's functions. The runtime builds parts of such a text,
    /// and no `#line` directive covers them.
    First,
    Last,
    /// In the shared header of this name.
    Header(&'s str),
}

/// Snippets, each after those that it needs.
pub struct Snippets {
    all: Vec<SnippetInstance>,
    /// Those that define each of our names.
    owners: FxHashMap<String, Vec<usize>>,
}

/// The words of some OpenCL C, outside its comments.
fn code_words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split("//").next()).flat_map(ir::words)
}

impl Snippets {
    /// Those of a module, with only what such a device can use.
    pub fn of(module: &Module, abilities: Abilities) -> Self {
        let mut all = module.snippets();
        if !abilities.takes_ptx {
            return Self::new(all);
        }
        all.retain(|snippet| snippet.name != snippet!("CU2CL_LAUNCH_BOUNDS").name);
        conditions::keep_nvidias(all.iter_mut().map(|snippet| &mut snippet.text));
        let snippets = Self::new(all);
        let used = (0..snippets.all.len()).filter(|&index| snippets.all[index].is_named);
        let used = ir::post_order(used, |index| {
            snippets.owners_of(code_words(&snippets.all[index].text)).collect()
        });
        let all = snippets.all.into_iter().enumerate();
        let kept =
            all.filter(|(index, it)| used.contains(index) && code_words(&it.text).count() > 0);
        Self::new(kept.map(|(_, snippet)| snippet).collect())
    }

    fn new(all: Vec<SnippetInstance>) -> Self {
        let mut owners = FxHashMap::<String, Vec<usize>>::default();
        for (index, snippet) in all.iter().enumerate() {
            // A name is defined where it first stands.
            let ours = code_words(&snippet.text).chain([snippet.name]).filter(|word| {
                word.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("cu2cl_"))
            });
            ours.for_each(|word| _ = owners.entry(word.to_owned()).or_insert(vec![index]));
            snippet.macros.iter().for_each(|it| owners.entry(it.clone()).or_default().push(index));
        }
        Self { all, owners }
    }

    pub fn all(&self) -> &[SnippetInstance] {
        &self.all
    }

    fn owners_of<'w>(&self, words: impl Iterator<Item = &'w str>) -> impl Iterator<Item = usize> {
        words.filter_map(|word| self.owners.get(word)).flatten().copied()
    }

    /// What must precede code that has these words.
    fn declarations(&self, mut words: Vec<String>) -> Vec<Declarations> {
        let mut found = vec![Declarations::Prototypes(Vec::new()); self.all.len()];
        let acts_on_what_follows =
            |it: &SnippetInstance| it.is_named && it.text.contains("\n#pragma ");
        let mut whole: Vec<_> =
            (0..self.all.len()).filter(|&index| acts_on_what_follows(&self.all[index])).collect();
        let mut seen = FxHashSet::default();
        while !whole.is_empty() || !words.is_empty() {
            for index in std::mem::take(&mut whole) {
                found[index] = Declarations::Whole;
                words.extend(code_words(&self.all[index].text).map(str::to_owned));
            }
            for word in std::mem::take(&mut words).into_iter().filter(|it| seen.insert(it.clone()))
            {
                for index in self.owners_of([word.as_str()].into_iter()) {
                    let Declarations::Prototypes(known) = &mut found[index] else { continue };
                    let snippet = &self.all[index];
                    match prototypes::find(&snippet.text, &word) {
                        Some(prototype) if !snippet.macros.contains(&word) => {
                            words.extend(ir::words(&prototype).map(str::to_owned));
                            known.push(prototype);
                        }
                        _ => whole.push(index),
                    }
                }
            }
        }
        found
    }
}

/// How much of a snippet comes before the author's code.
#[derive(Clone, PartialEq)]
enum Declarations {
    Whole,
    Prototypes(Vec<String>),
}

impl Printer<'_> {
    /// All the items, in their order, with the snippets that they need.
    pub(super) fn items_with_support(&mut self, items: &[Item], snippets: &Snippets) {
        let (front, back) = self.split(items);
        // The author's macros end before the snippets whose words they would change. If something
        // after those needs one, the snippets must come first.
        let clashing = self.macros_among_words(items, snippets);
        let later = ir::post_order(back.clone(), |item| self.module.dependencies(item));
        let is_needed_later =
            |&id| self.module.without_doubles.is_some() || later.contains(&Item::Constant(id));
        let declarations = match self.support_place {
            Place::Last if !clashing.iter().any(is_needed_later) => {
                snippets.declarations(self.words_of(&front))
            }
            Place::First | Place::Last => {
                self.snippets(snippets.all());
                return self.items(items, false);
            }
            Place::Header(name) => {
                self.include_header(name, snippets);
                Vec::new()
            }
        };
        let parts = || snippets.all.iter().zip(&declarations);
        let late = parts().filter(|(_, it)| **it != Declarations::Whole).map(|(it, _)| it);
        let late: Vec<_> = late.collect();
        let has_end = !late.is_empty() || !back.is_empty();
        if has_end {
            self.heading(DECLARATIONS);
        }
        let mut is_apart = true;
        for (snippet, declarations) in parts() {
            let Declarations::Prototypes(prototypes) = declarations else {
                self.snippets([snippet]);
                is_apart = true;
                continue;
            };
            for prototype in prototypes {
                self.guard(snippet.extensions.clone(), std::mem::take(&mut is_apart));
                self.output.code(&prototypes::breakable(prototype));
            }
        }
        let own = front.iter().position(|&item| !self.is_library(item)).unwrap_or(front.len());
        self.items(&front[..own], true);
        if has_end {
            self.heading(&self.module.file_name);
        }
        self.items(&front[own..], true);
        if has_end {
            self.heading(DEFINITIONS);
        }
        for &id in clashing.iter().filter(|_| !late.is_empty()) {
            self.output.verbatim(&format!("#undef {}", self.module.constants[id].name));
        }
        self.snippets(late);
        self.items(&back, false);
    }

    pub(super) fn snippets<'s>(&mut self, snippets: impl IntoIterator<Item = &'s SnippetInstance>) {
        for snippet in snippets {
            self.guard(snippet.extensions.clone(), true);
            self.output.verbatim(snippet.text.trim());
        }
    }

    fn heading(&mut self, title: &str) {
        self.guard(Vec::new(), true);
        let line = format!("// ---- {title} ");
        self.output.verbatim(&comments::line_comment(&format!("{line:-<0$}", layout::WIDTH)));
        self.output.blank();
    }

    pub(super) fn is_library(&self, item: Item) -> bool {
        self.module.declared_origin(item).is_some_and(|origin| origin.is_library)
    }

    /// The author's items and what they need declared; and what is defined after them.
    fn split(&self, items: &[Item]) -> (Vec<Item>, Vec<Item>) {
        let module = self.module;
        let is_late = |item| matches!(item, Item::Function(_)) && self.is_library(item);
        let own = items.iter().copied().filter(|&item| !self.is_library(item));
        let needed = FxHashSet::from_iter(ir::post_order(own, |item| match item {
            Item::Function(id) if is_late(item) => module.signature_dependencies(id),
            _ => module.dependencies(item),
        }));
        let with =
            |test: &dyn Fn(Item) -> bool| items.iter().copied().filter(|&it| test(it)).collect();
        (
            with(&|item| needed.contains(&item)),
            with(&|item| is_late(item) || !needed.contains(&item)),
        )
    }

    /// The words that these items' declarations may take from snippets.
    fn words_of(&self, items: &[Item]) -> Vec<String> {
        let (module, mut texts) = (self.module, Vec::new());
        let mut note_call = |expr: &ir::Expr| {
            if let ExprKind::Builtin(id, arguments) = &expr.kind {
                texts.extend(module.builtins[*id].template(arguments));
            }
        };
        let mut named = Vec::new();
        for &item in items {
            match item {
                Item::Function(id) if self.is_library(item) => {
                    named.extend(module.signature_dependencies(id));
                    continue;
                }
                Item::Function(id) => {
                    let function = &module.functions[id];
                    function.body.walk_expressions(&mut note_call);
                    let bounds = function.locals.values().flat_map(|local| &local.bounds);
                    bounds.flatten().for_each(|bound| bound.walk(&mut note_call));
                }
                Item::Constant(id) => module.constants[id].value.walk(&mut note_call),
                Item::Global(id) => {
                    module.globals[id].initializer.iter().for_each(|it| it.walk(&mut note_call));
                }
                Item::Alias(_) | Item::Builtin(_) | Item::Struct(_) => {}
            }
            named.extend(module.dependencies(item));
        }
        for item in named.into_iter().chain(items.iter().copied()) {
            match item {
                Item::Struct(id) => texts.push(module.structs[id].name.clone()),
                Item::Function(id) => texts.push(self.marks(&module.functions[id])),
                _ => {}
            }
        }
        texts.extend(module.marking_snippets().map(|snippet| snippet.name.to_owned()));
        texts.iter().flat_map(|text| ir::words(text)).map(str::to_owned).collect()
    }

    /// The macros among these items whose names the snippets use.
    fn macros_among_words(&self, items: &[Item], snippets: &Snippets) -> Vec<ir::ConstantId> {
        let words: FxHashSet<_> = snippets.all.iter().flat_map(|it| code_words(&it.text)).collect();
        let macros = items.iter().filter_map(|item| match *item {
            Item::Constant(id) if !self.module.is_enumerable(id) => Some(id),
            _ => None,
        });
        macros.filter(|&id| words.contains(self.module.constants[id].name.as_str())).collect()
    }
}
