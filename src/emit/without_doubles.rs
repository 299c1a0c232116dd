//! The end of the file: a second form of all that needs doubles, for devices that lack them.

use rustc_hash::FxHashSet;

use super::Printer;
use super::support::{Place, Snippets};
use crate::ir::{self, Item, Module, SnippetInstance, Type};
use crate::marks::Extension;

const HEADING: &str = "\
// The rest is for devices without doubles: the same code again, with their bits in integers.
// It is as exact, and much slower. Its constant doubles are worked out, and follow no edit above.";

impl<'m> Printer<'m> {
    pub(super) fn without_doubles(&mut self, module: &'m Module) {
        let fp64 = Extension::Fp64.name();
        let first = std::mem::replace(&mut self.module, module);
        let guards = std::mem::replace(&mut self.extensions, module.extensions());

        // Such a device has seen only what stands outside the `#ifdef` for doubles.
        let is_hidden = |item| guards.item_needs(item, Extension::Fp64);
        let mut seen: FxHashSet<_> = first.items(&first.roots).into_iter().collect();
        seen.retain(|&item| !is_hidden(item));
        self.named_structs
            .retain(|id| !is_hidden(Item::Struct(*id)) || self.forward_declared.contains(id));
        self.alias_types.get_mut().names.retain(|ty, _| match ty.base() {
            Type::Struct(id) => !is_hidden(Item::Struct(*id)),
            base => *base != Type::DOUBLE,
        });
        let [earlier, snippets] = [first, module].map(|it| Snippets::of(it, self.abilities));
        let is_there = |snippet: &SnippetInstance| {
            let mut seen =
                earlier.all().iter().filter(|it| !it.extensions.iter().any(|it| it == fp64));
            matches!(self.support_place, Place::Header(_)) || seen.any(|it| it.text == snippet.text)
        };
        let snippets: Vec<_> = snippets.all().iter().filter(|it| !is_there(it)).collect();

        self.output.blank();
        self.output.verbatim(HEADING);
        for kernel in &self.manifest.kernels {
            if let Some(place) = kernel.software_doubles() {
                self.output.verbatim(&format!("// `{}` first needs that at {place}.", kernel.name));
            }
        }
        self.output.verbatim(&format!("#ifndef {fp64}"));

        // The author's macros must not change the snippets' words. They are defined again after.
        let words: FxHashSet<_> = snippets.iter().flat_map(|it| ir::words(&it.text)).collect();
        for id in first.reach(&first.roots).constants {
            let name = &first.constants[id].name;
            let is_macro =
                first.declared_origin(Item::Constant(id)).is_some() && !first.is_enumerable(id);
            if is_macro && words.contains(name.as_str()) {
                self.output.verbatim(&format!("#undef {name}"));
                seen.remove(&Item::Constant(id));
            }
        }
        self.snippets(snippets);
        let mut items = self.ordered_items();
        items.retain(|item| !seen.contains(item));
        self.items(&items, false);
        self.guard(Vec::new(), true);
        self.output.verbatim("#endif");
    }
}
