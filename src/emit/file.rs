//! The file: declarations in the author's order as far as C allows, each under the `#ifdef` of the
//! extensions that it needs.

use std::collections::BTreeSet;

use super::Printer;
use super::expressions::assigned;
use super::support::Snippets;
use crate::ir::{
    self, ConstantId, ConstantKind, Expr, ExprKind, FunctionId, GlobalId, Item, Space, Type,
    Variable,
};
use crate::marks::Extension;

impl Printer<'_> {
    pub(super) fn file(&mut self) {
        let items = self.ordered_items();
        let snippets = Snippets::of(self.module, self.abilities);
        self.output.comments_above(&self.module.comments.before);

        let needed = items.iter().flat_map(|&item| self.extensions.of(item));
        let needed: BTreeSet<String> = needed
            .chain(snippets.all().iter().flat_map(|snippet| snippet.extensions.clone()))
            .collect();
        for extension in needed {
            self.output.blank();
            self.output.verbatim(&format!(
                "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif"
            ));
        }
        if !self.allows_contraction {
            self.output.blank();
            self.output.verbatim("#pragma OPENCL FP_CONTRACT OFF");
        }
        self.items_with_support(&items, &snippets);
        self.guard(Vec::new(), false);
    }

    /// With `only_declares`, the library's functions get prototypes in place of definitions.
    pub(super) fn items(&mut self, items: &[Item], only_declares: bool) {
        let pinned: Vec<(ConstantId, i128)> = (items.iter())
            .filter_map(|&item| match item {
                Item::Constant(id) => match self.module.constants[id].kind {
                    ConstantKind::Macro { pinned } => pinned.map(|value| (id, value)),
                    _ => None,
                },
                _ => None,
            })
            .collect();
        let module = self.module;
        let mut previous = None;
        for run in items.chunk_by(|&a, &b| {
            enumeration(module, a).is_some_and(|a| Some(a) == enumeration(module, b))
        }) {
            let item = run[0];
            // One-line declarations of a kind stand together.
            let prototype = match item {
                Item::Function(id) if only_declares && self.is_library(item) => Some(id),
                _ => None,
            };
            let kind = (std::mem::discriminant(&item), prototype.is_some());
            let is_apart = matches!(item, Item::Function(_) | Item::Struct(_))
                && prototype.is_none()
                || previous != Some(kind);
            self.prerequisites(item, prototype);
            self.guard(self.extensions.of(item), is_apart);
            match prototype {
                Some(id) => self.declare_function(id),
                None => self.item(run),
            }
            if let Item::Constant(id) = item {
                self.guard_constant(id);
            }
            previous = Some(kind);
            if pinned.last().is_some_and(|&(last, _)| item == Item::Constant(last)) {
                self.guard_macros(&pinned);
                previous = None;
            }
        }
    }

    /// Writes one item, or the enumerators of one enumeration.
    fn item(&mut self, run: &[Item]) {
        match run[0] {
            Item::Alias(id) => {
                let alias = &self.module.aliases[id];
                self.output.comments(&alias.origin.comments);
                self.output.code(&format!("typedef {} {};", alias.scalar.name(), alias.name));
            }
            Item::Builtin(_) => {}
            Item::Constant(id) if !self.module.is_enumerable(id) => self.define_macro(id),
            Item::Constant(_) => {
                let members = run.iter().filter_map(|item| match item {
                    Item::Constant(id) => Some(*id),
                    _ => None,
                });
                self.enumeration(&members.collect::<Vec<_>>());
            }
            Item::Function(id) => self.define_function(id),
            Item::Global(id) => self.define_global(id),
            Item::Struct(id) => {
                self.output.comments(&self.module.structs[id].origin.comments);
                self.define_struct(id);
            }
        }
    }

    /// Writes the names of structs that an item points to before they are defined, and the
    /// `may_alias` typedefs that it is the first to use.
    fn prerequisites(&mut self, item: Item, prototype: Option<FunctionId>) {
        let dependencies = match prototype {
            Some(id) => self.module.signature_dependencies(id),
            None => self.module.dependencies(item),
        };
        for dependency in dependencies {
            if let Item::Struct(id) = dependency
                && !self.named_structs.contains(&id)
                && self.module.declared_origin(dependency).is_some()
            {
                self.guard(Vec::new(), true);
                self.forward_declare(id);
            }
        }
        match prototype.map(|id| &self.module.functions[id]) {
            Some(function) => drop(self.head(function, self.parameters(function))),
            None => self.collect_alias_types(item),
        }
        let unwritten = std::mem::take(&mut self.alias_types.get_mut().unwritten);
        for (index, (ty, typedef)) in unwritten.into_iter().enumerate() {
            let extensions = match ty.base() {
                Type::Struct(id) => self.extensions.of(Item::Struct(*id)),
                &Type::DOUBLE => vec![Extension::Fp64.name().to_owned()],
                _ => Vec::new(),
            };
            self.guard(extensions, index == 0);
            self.output.code(&typedef);
        }
    }

    /// Spells an item's types, to learn which `may_alias` typedefs they need.
    fn collect_alias_types(&self, item: Item) {
        let spell = |ty: &Type| drop(ty.may_alias().then(|| self.type_name(ty)));
        let mut spell_cast = |expr: &Expr| {
            if matches!(expr.kind, ExprKind::Cast { .. } | ExprKind::Null) {
                spell(&expr.ty);
            }
        };
        match item {
            Item::Function(id) => {
                let function = &self.module.functions[id];
                spell(&function.result);
                function.declared_locals().iter().for_each(|&id| spell(&function.locals[id].ty));
                function.body.walk_expressions(&mut spell_cast);
            }
            Item::Global(id) => {
                let global = &self.module.globals[id];
                spell(&global.variable.ty);
                global.initializer.iter().for_each(|value| value.walk(&mut spell_cast));
            }
            Item::Struct(id) => {
                self.module.structs[id].fields.iter().for_each(|field| spell(&field.variable.ty));
            }
            Item::Alias(_) | Item::Builtin(_) | Item::Constant(_) => {}
        }
    }

    fn define_global(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        let variable = Variable { space: Space::Constant, ..global.variable.clone() };
        let value = match &global.initializer {
            Some(value) => self.initializer(value),
            None => self.zero(&variable.ty),
        };
        self.output.comments(&global.origin.comments);
        self.output.code(&(assigned(&self.declare_variable(&variable).text(), "", &value) + ";"));
    }

    /// Puts what follows under the `#ifdef` of exactly these extensions.
    pub(super) fn guard(&mut self, extensions: Vec<String>, is_apart: bool) {
        let is_change = extensions != self.guarded;
        if is_change && !self.guarded.is_empty() {
            self.output.drop_blank();
            self.output.verbatim("#endif");
            self.output.forget_place();
        }
        if is_change || is_apart {
            self.output.blank();
        }
        match &extensions[..] {
            _ if !is_change => {}
            [] => {}
            [only] => self.output.verbatim(&format!("#ifdef {only}")),
            _ => {
                let tests: Vec<_> =
                    extensions.iter().map(|name| format!("defined({name})")).collect();
                self.output.verbatim(&format!("#if {}", tests.join(" && ")));
            }
        }
        self.guarded = extensions;
    }

    /// What needs a declaration, each after those that it needs complete.
    pub(super) fn ordered_items(&self) -> Vec<Item> {
        let module = self.module;
        let mut items = module.items(&module.roots);
        let rank =
            |item| module.declared_origin(item).map(|origin| (!origin.is_library, origin.position));
        items.sort_by_key(|&item| rank(item));
        let preferred = ir::post_order(items, |item| {
            let mut named = module.dependencies(item);
            named.sort_by_key(|&item| rank(item));
            named
        });
        // Where structs point to each other, those that are held by value must come first.
        let mut ordered = ir::post_order(preferred, |item| {
            let mut needed = module.dependencies(item);
            if let Item::Struct(id) = item {
                needed.retain(|item| !matches!(item, Item::Struct(_)));
                needed.extend(module.held_structs(id).into_iter().map(Item::Struct));
            }
            needed
        });
        ordered.retain(|&item| module.declared_origin(item).is_some());
        ordered
    }
}

/// The enumeration that an item is printed in.
fn enumeration(module: &ir::Module, item: Item) -> Option<u32> {
    let Item::Constant(id) = item else { return None };
    match module.constants[id].kind {
        ConstantKind::Enumerator { group } if module.is_enumerable(id) => Some(group),
        _ => None,
    }
}
