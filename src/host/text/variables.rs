//! A device variable stays on the host as a shadow, whose address names it to the runtime.
//!
//! Where the host's variable is not the shadow itself, the shadow is renamed and the name becomes a
//! reference: to shared memory for a managed variable, and for a variable template so that each
//! instance registers itself.

use std::ops::Range;

use super::declarators::Name;
use super::sites::{Site, SiteKind};
use super::{Declaration, Rewriter};

impl Rewriter<'_> {
    pub(super) fn variables(&mut self, declaration: &Declaration, first_name: Range<usize>) {
        let tokens = self.tokens;
        let Some(end) = tokens.find(first_name.end, &[b";"]) else { return };
        let is_template = declaration.template_parameters.is_some();
        if self.has(declaration, b"__shared__")
            || is_template && self.has(declaration, b"constexpr")
        {
            return;
        }
        let mut declarators = tokens.split_list(first_name.start..end).into_iter();
        let first = declarators.next().map(|declarator| (first_name, declarator));
        let others = declarators.filter_map(|it| match tokens.declared_name(it.clone(), true) {
            Name::At(name) => Some((name, it)),
            Name::Missing(_) => None,
        });
        for (name, declarator) in first.into_iter().chain(others) {
            let is_initialised = tokens.without_default(declarator.clone()) != declarator;
            let is_definition = is_initialised || !self.has(declaration, b"extern");
            if let Some(text) = self.variable(declaration, name, is_definition) {
                self.edits.insert_after(end, &text);
            }
        }
    }

    /// Returns what is to follow the declaration.
    fn variable(
        &mut self,
        declaration: &Declaration,
        name: Range<usize>,
        is_definition: bool,
    ) -> Option<String> {
        if self.tokens.before(name.start) == b"&" {
            return None;
        }
        let written = self.tokens.spell(name.clone());
        let is_managed = self.has(declaration, b"__managed__");
        let is_reference = is_managed || declaration.template_parameters.is_some();
        let mut shadow = written.clone();
        if is_reference {
            shadow.insert_str(0, "__cu2cl_shadow_");
            self.edits.replace(name, &shadow);
        }
        match &declaration.template_parameters {
            Some(_) if written.ends_with('>') || !is_definition => return None,
            None if !is_definition => {
                return is_managed.then(|| format!("extern decltype({shadow})& {written};"));
            }
            _ => {}
        }

        let site = Site { name: self.qualify(&written), kind: SiteKind::Variable };
        let site = self.add_site(declaration, site);
        shadow += &site.arguments;
        let is_local = !is_reference || !site.header.is_empty() || self.has(declaration, b"static");
        let linkage = match is_local {
            true => "static",
            false if self.has(declaration, b"inline") => "inline",
            false => "",
        };
        let reference = if is_reference { written } else { format!("{}_variable", site.class) };
        Some(format!(
            "{} {linkage} decltype({shadow})& {reference} __attribute__((unused)) = \
             ::__cu2cl::variable<{} >({shadow}, {is_managed});",
            site.header, site.class
        ))
    }
}
