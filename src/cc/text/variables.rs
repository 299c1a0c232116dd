//! A device variable stays on the host as a shadow, whose address names it to the runtime.
//!
//! Where the host's variable is not the shadow itself, the shadow is renamed and the name becomes a
//! reference: to shared memory for a managed variable, and for a variable template so that each
//! instance registers itself.

use std::ops::Range;

use super::sites::{Site, SiteKind};
use super::{CudaDeclaration, Rewriter};
use crate::outline::{Keywords, Name};

/// One declaration's variables.
pub(super) struct Variables {
    pub declaration: CudaDeclaration,
    pub declarators: Vec<Declarator>,
    /// Its semicolon.
    pub end: usize,
}

pub struct Declarator {
    pub name: Range<usize>,
    pub is_definition: bool,
}

impl Rewriter<'_> {
    pub(super) fn variables(&mut self, declaration: &CudaDeclaration, first_name: Range<usize>) {
        let tokens = self.tokens;
        let Some(end) = tokens.find(first_name.end, ";") else { return };
        let is_template = declaration.template_parameters.is_some();
        let keywords = self.keywords(declaration);
        if keywords.has(Keywords::SHARED) || is_template && keywords.has(Keywords::CONSTEXPR) {
            return;
        }
        if !is_template && tokens.has(declaration.start..first_name.start, &["template"]) {
            // An explicit instantiation is its shadow's.
            return self.edits.replace(first_name.clone(), &self.shadow_name(first_name));
        }
        let mut items = tokens.split_list(first_name.start..end).into_iter();
        let first = items.next().map(|item| (first_name, item));
        let others = items.filter_map(|it| match tokens.declared_name(it.clone(), true) {
            Name::At(name) => Some((name, it)),
            Name::Missing(_) => None,
        });
        let declarators = first.into_iter().chain(others).map(|(name, item)| {
            let is_initialised = tokens.without_default(item.clone()) != item
                || tokens.outermost(name.end..item.end).any(|it| tokens.text(it) == "{");
            Declarator { name, is_definition: is_initialised || !keywords.has(Keywords::EXTERN) }
        });
        let declarators = declarators.collect();
        self.note_variables(Variables { declaration: declaration.clone(), declarators, end });
    }

    /// `is_local` says that no other file is to see them.
    pub(super) fn add_shadows(&mut self, variables: &Variables, is_local: bool) {
        for Declarator { name, is_definition } in &variables.declarators {
            let text =
                self.variable(&variables.declaration, name.clone(), *is_definition, is_local);
            text.inspect(|text| self.edits.insert_after(variables.end, text));
        }
    }

    /// The prefix goes after any namespaces.
    fn shadow_name(&self, name: Range<usize>) -> String {
        let tokens = self.tokens;
        let end = name.clone().find(|&index| tokens.text(index) == "<").unwrap_or(name.end);
        let identifier = end.saturating_sub(1).max(name.start);
        let (scopes, rest) = (name.start..identifier, identifier..name.end);
        format!("{}__cu2cl_shadow_{}", tokens.spell(scopes), tokens.spell(rest))
    }

    /// Returns what is to follow the declaration.
    fn variable(
        &mut self,
        declaration: &CudaDeclaration,
        name: Range<usize>,
        is_definition: bool,
        is_local: bool,
    ) -> Option<String> {
        if matches!(self.tokens.before(name.start), "&" | "&&") {
            return None;
        }
        let written = self.tokens.spell(name.clone());
        let is_managed = self.keywords(declaration).has(Keywords::MANAGED);
        let is_reference = is_managed || declaration.template_parameters.is_some();
        let mut shadow = written.clone();
        if is_reference {
            shadow = self.shadow_name(name.clone());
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
        let shadow = self.unambiguous(shadow) + &site.arguments;
        let is_local = is_local || !is_reference || !site.header.is_empty();
        let linkage = match is_local {
            true => "static",
            false if self.keywords(declaration).has(Keywords::INLINE) => "inline",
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
