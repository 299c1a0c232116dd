//! Unless its device code is relocatable, a file has its own device variables, as under nvcc. The
//! host's linker must then not merge their shadows with another file's, so they become `static`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Rewriter;
use super::variables::Variables;
use crate::lex::TokenKind;
use crate::outline::Keywords;

/// What the files of a program have in common.
#[derive(Clone, Copy, Default)]
pub struct Sharing {
    pub variables: bool,
    pub kernel_templates: bool,
}

impl Rewriter<'_> {
    /// Whether a declaration is to be `static` depends on later ones, so it waits.
    pub(super) fn note_variables(&mut self, variables: Variables) {
        self.variables.push((self.scopes.clone(), variables));
    }

    pub(super) fn settle_linkage(&mut self) {
        let all = std::mem::take(&mut self.variables);
        let (mut defined, mut declared) = (FxHashSet::default(), FxHashSet::default());
        for (scopes, variables) in &all {
            self.scopes.clone_from(scopes);
            let definitions = variables.declarators.iter().filter(|it| it.is_definition);
            defined.extend(definitions.map(|it| self.qualify(&self.tokens.spell(it.name.clone()))));
        }
        for (scopes, mut variables) in all {
            self.scopes = scopes;
            let names = variables.declarators.iter().map(|it| self.tokens.spell(it.name.clone()));
            let names: Vec<_> = names.map(|name| self.qualify(&name)).collect();
            let is_first = names.iter().all(|name| !declared.contains(name));
            let is_defined = names.iter().any(|name| defined.contains(name));
            declared.extend(names);
            let is_local = self.keywords(&variables.declaration).has(Keywords::STATIC)
                || !self.sharing.variables && is_first && self.localise(&mut variables, is_defined);
            self.add_shadows(&variables, is_local);
        }
    }

    /// Makes the first declaration of these variables a `static` definition, if C++ allows it.
    fn localise(&mut self, variables: &mut Variables, is_defined: bool) -> bool {
        let (tokens, declaration) = (self.tokens, &variables.declaration);
        let mut specifiers = declaration.specifiers..declaration.after_name;
        let is_specialisation =
            declaration.template_parameters.as_ref().is_some_and(Range::is_empty);
        if is_specialisation
            || variables.declarators.iter().any(|it| it.name.len() > 1)
            || !self.keywords(declaration).has(Keywords::CUDA)
        {
            return false;
        }
        let Some(keyword) = specifiers.find(|&index| tokens.text(index) == "extern") else {
            // An insertion here would come before that of the site.
            // Standard attributes must come before every specifier.
            let mut first = tokens.after_attributes(declaration.specifiers);
            while tokens.word(first).is(Keywords::CUDA) {
                first = tokens.after_attributes(first + 1);
            }
            let text = format!("static {}", tokens.spell(first..first + 1));
            self.edits.replace(first..first + 1, &text);
            return true;
        };
        // nvcc takes an `extern` declaration for a definition, if the file has no other.
        let is_unsized = |index| (tokens.text(index), tokens.text(index + 1)) == ("[", "]");
        if is_defined
            || tokens.has(declaration.start..declaration.after_name, &["const"])
            || (declaration.after_name..variables.end).any(is_unsized)
        {
            return false;
        }
        let language = usize::from(tokens.kind(keyword + 1) == TokenKind::String);
        self.edits.replace(keyword..keyword + 1 + language, "static");
        variables.declarators.iter_mut().for_each(|it| it.is_definition = true);
        true
    }
}
