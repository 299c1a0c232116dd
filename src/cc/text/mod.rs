//! Turns the host compiler's preprocessed text of a CUDA file into plain C++.
//!
//! Host code is never parsed. One walk over the tokens keeps track of namespaces, and looks closer
//! only at launches and at declarations with CUDA's qualifiers. What it cannot make sense of stays
//! as it is, for the host compiler to report. Every line keeps its number.

mod calls;
mod edits;
mod functions;
mod linkage;
mod sites;
#[cfg(test)]
mod tests;
mod tokens;
mod variables;

use std::ops::Range;

use edits::Edits;
pub use linkage::Sharing;
use rustc_hash::{FxHashMap, FxHashSet};
pub use sites::{SITE_PREFIX, Site, SiteKind};
use tokens::HostTokens;
use variables::Variables;

use crate::lex::{Preprocessed, TokenKind};
use crate::outline::{Declaration, DeclarationKind, Keywords, Name, Outline, Word};
use crate::settings::UNNAMED_NAMESPACE;

pub struct HostText {
    pub text: Vec<u8>,
    pub sites: Vec<Site>,
}

/// `module` is the symbol of this file's device code.
pub fn rewrite(preprocessed: &[u8], module: &str, sharing: Sharing) -> HostText {
    let text = Preprocessed::new(preprocessed);
    let HostTokens { all, is_in_system_header } = HostTokens::new(preprocessed, &text);
    let mut rewriter = Rewriter {
        tokens: &Outline::new(&all),
        is_in_system_header,
        edits: Edits::new(preprocessed, &all),
        scopes: Vec::new(),
        sites: Vec::new(),
        signatures: FxHashMap::default(),
        kernels: FxHashSet::default(),
        replaced_body: None,
        announced: FxHashSet::default(),
        device_only_members: FxHashSet::default(),
        sharing,
        variables: Vec::new(),
    };
    rewriter.walk(module);
    rewriter.settle_linkage();
    let Rewriter { edits, mut sites, signatures, .. } = rewriter;
    for site in &mut sites {
        if let SiteKind::Kernel { needs_signature } = &mut site.kind {
            *needs_signature |= signatures[&site.name].len() > 1;
        }
    }
    HostText { text: edits.apply(), sites }
}

struct Rewriter<'t> {
    tokens: &'t Outline<'t>,
    is_in_system_header: Vec<bool>,
    edits: Edits<'t>,
    scopes: Vec<Scope>,
    sites: Vec<Site>,
    /// The parameter lists, with any template's, that each kernel's name is declared with.
    signatures: FxHashMap<String, FxHashSet<String>>,
    /// The kernels so far, by their unqualified names.
    kernels: FxHashSet<&'t str>,
    /// The opening brace of a body that the walk is to skip.
    replaced_body: Option<usize>,
    /// The runtime's functions whose calls tell it their place.
    announced: FxHashSet<&'t str>,
    /// The constructors and destructors that classes declare for the device alone: the class, whether
    /// it is the destructor, and the number of parameters.
    device_only_members: FxHashSet<(&'t str, bool, usize)>,
    sharing: Sharing,
    /// The declarations of device variables, each with the scopes around it.
    variables: Vec<(Vec<Scope>, Variables)>,
}

#[derive(Clone)]
enum Scope {
    /// What it adds to a qualified name, which is nothing for `extern "C" {`.
    Namespace(String),
    /// A class, a function or an initialiser.
    Other,
}

/// A declaration with one of CUDA's qualifiers, or of a texture reference.
#[derive(Clone)]
struct CudaDeclaration {
    start: usize,
    /// Where its specifiers start, after any `template <…>`.
    specifiers: usize,
    /// What is between the angles of its last `template <…>`.
    template_parameters: Option<Range<usize>>,
    after_name: usize,
    /// The brace that opens a function's body.
    body: Option<usize>,
}

impl Rewriter<'_> {
    fn walk(&mut self, module: &str) {
        let tokens = self.tokens;
        // Where each declaration that has been rewritten starts.
        let mut rewritten = FxHashSet::default();
        let mut walk = tokens.walk(tokens.all());
        while let Some(index) = walk.next() {
            let declaration = walk.declaration();
            let start = declaration.tokens.start;
            match tokens.text(index) {
                "{" if tokens.opens_requirements(index) || self.replaced_body == Some(index) => {
                    walk.skip_group();
                }
                "{" => self.scopes.push(self.scope(declaration)),
                "}" => _ = self.scopes.pop(),
                "<<" => _ = self.launch(index),
                "__cu2cl_this_module" => self.edits.replace(index..index + 1, module),
                // The standard library spells the attribute so too.
                "__noinline__" if !matches!(tokens.before(index), "(" | "," | "::") => {
                    self.edits.remove(index);
                }
                "texture" | "surface" if self.is_reference_type(start, index) => {
                    rewritten.insert(start);
                    self.declaration(declaration, index);
                }
                word if word.starts_with("cuda") => match self.is_in_namespace() {
                    true => self.api_declaration(index),
                    false => self.api_call(index),
                },
                word if word.starts_with("__") && tokens.word(index).is(Keywords::CUDA) => {
                    self.edits.remove(index);
                    if let Some(lambda) = tokens.extended_lambda(index) {
                        // A lambda's qualifiers say nothing of the declaration around it.
                        rewritten.insert(start);
                        self.lambda(lambda.space, lambda.body);
                    } else if rewritten.insert(start) {
                        self.declaration(declaration, index);
                    }
                }
                _ => {}
            }
        }
    }

    /// The scope that a brace of this declaration opens.
    fn scope(&self, declaration: &Declaration) -> Scope {
        let (tokens, head) = (self.tokens, declaration.head.clone());
        if declaration.kind != DeclarationKind::Namespace {
            return Scope::Other;
        }
        if tokens.text(head.start) == "extern" {
            return Scope::Namespace(String::new());
        }
        let names = tokens.top_level(head).filter(|&index| tokens.word(index) == Word::Name);
        let prefix: String = names.flat_map(|index| [tokens.text(index), "::"]).collect();
        Scope::Namespace(if prefix.is_empty() { format!("{UNNAMED_NAMESPACE}::") } else { prefix })
    }

    fn is_in_namespace(&self) -> bool {
        !matches!(self.scopes.last(), Some(Scope::Other))
    }

    fn qualify(&self, name: &str) -> String {
        if let Some(global) = name.strip_prefix("::") {
            return global.to_owned();
        }
        let prefixes = self.scopes.iter().map(|scope| match scope {
            Scope::Namespace(prefix) => prefix,
            Scope::Other => "",
        });
        prefixes.chain([name]).collect()
    }

    /// What is declared here by this name, even if a namespace that is in use has it too.
    fn unambiguous(&self, name: String) -> String {
        let qualified = self.qualify(&name);
        if qualified.contains(UNNAMED_NAMESPACE) { name } else { format!(" ::{qualified}") }
    }

    /// Whether this `texture` or `surface` is the type of a variable at namespace scope.
    fn is_reference_type(&self, start: usize, index: usize) -> bool {
        self.is_in_namespace()
            && self.tokens.text(index + 1) == "<"
            && (start..index).all(|it| matches!(self.tokens.text(it), "static" | "const"))
    }

    /// `mark` is the token that shows that the declaration concerns the device.
    fn declaration(&mut self, whole: &Declaration, mark: usize) {
        let (tokens, start) = (self.tokens, whole.tokens.start);
        let Some((mut specifiers, template_parameters)) = tokens.template_headers(start) else {
            return;
        };
        if tokens.text(specifiers) == "requires" {
            specifiers = mark;
        }
        let (name, after_name) = match tokens.declared_name(specifiers..tokens.all().end, false) {
            Name::At(name) => (Some(name.clone()), name.end),
            Name::Missing(place) => (None, place),
        };
        let body = match whole.kind {
            DeclarationKind::Function { body } => Some(body),
            _ => None,
        };
        let declaration =
            CudaDeclaration { start, specifiers, template_parameters, after_name, body };
        if self.is_function(&declaration) {
            self.function(&declaration, name);
        } else if let Some(name) = name.filter(|_| self.is_in_namespace()) {
            self.variables(&declaration, name);
        }
    }

    /// Parentheses after a name may also hold a variable's initial value.
    fn is_function(&self, declaration: &CudaDeclaration) -> bool {
        let (tokens, open) = (self.tokens, declaration.after_name);
        let is_value = matches!(
            tokens.kind(open + 1),
            TokenKind::Number | TokenKind::Character | TokenKind::String
        ) || matches!(
            tokens.text(open + 1),
            "-" | "+" | "~" | "!" | "&" | "(" | "{" | "true" | "false" | "nullptr"
        );
        tokens.text(open) == "("
            && !is_value
            && !self.keywords(declaration).has(Keywords::CONSTANT | Keywords::MANAGED)
    }

    /// Those before its name.
    fn keywords(&self, declaration: &CudaDeclaration) -> Keywords {
        self.tokens.keywords(declaration.start..declaration.after_name)
    }
}
