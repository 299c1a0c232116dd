//! A site is an incomplete class that stands for one kernel or variable in symbol names, with the
//! same template parameters. `runtime/include/cu2cl/stubs.h` says how it is used.

use std::ops::Range;

use super::{CudaDeclaration, Rewriter};
use crate::outline::Name;

pub const SITE_PREFIX: &str = "__cu2cl_site_";

pub struct Site {
    /// Qualified, unnamed namespaces included, and without a template's arguments.
    pub name: String,
    pub kind: SiteKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SiteKind {
    /// The name alone does not say which kernel it is when it `needs_signature`.
    Kernel {
        needs_signature: bool,
    },
    Variable,
}

/// How code inside a declaration names its site.
#[derive(Default)]
pub struct SiteUse {
    pub class: String,
    /// `template <…>` and `<…>`, or nothing.
    pub header: String,
    pub arguments: String,
}

struct TemplateParameter {
    declaration: String,
    /// What passes it on.
    argument: String,
    /// What passes its type on, if that is deduced.
    ty: Option<String>,
}

impl Rewriter<'_> {
    /// Declares a new site just before the declaration.
    pub(super) fn add_site(&mut self, declaration: &CudaDeclaration, site: Site) -> SiteUse {
        let name = format!("{SITE_PREFIX}{}", self.sites.len());
        // A variable is named through a reference with this header, which so needs the defaults.
        let keeps_defaults = site.kind == SiteKind::Variable;
        self.sites.push(site);
        let mut site = SiteUse { class: name.clone(), ..SiteUse::default() };
        if let Some(list) = declaration.template_parameters.clone().filter(|it| !it.is_empty()) {
            let parameters = self.template_parameters(list, keeps_defaults);
            let join = |part: fn(&TemplateParameter) -> &str| {
                parameters.iter().map(part).collect::<Vec<_>>().join(", ")
            };
            site.header = format!("template <{} >", join(|it| &it.declaration));
            site.arguments = format!("<{}>", join(|it| &it.argument));
            site.class += &site.arguments;
            if parameters.iter().any(|it| it.ty.is_some()) {
                let types = join(|it| it.ty.as_deref().unwrap_or("void"));
                site.class = format!("::__cu2cl::Typed<{}, {types}>", site.class);
            }
        }
        self.edits.insert_before(declaration.start, &format!("{} struct {name};", site.header));
        site
    }

    /// The parameters that must be given to name an instance.
    fn template_parameters(
        &mut self,
        list: Range<usize>,
        keeps_defaults: bool,
    ) -> Vec<TemplateParameter> {
        let tokens = self.tokens;
        let mut items = tokens.split_list(list);
        // An unnamed parameter whose type or default is a template's member is an `enable_if`,
        // which follows from the others.
        while let [_, .., last] = items.as_slice() {
            let declaration = tokens.without_default(last.clone());
            let is_plain = |index| !matches!(tokens.text(index), "<" | "(" | "::");
            if declaration == *last
                || matches!(self.parameter_name(declaration), Name::At(_))
                || last.clone().all(is_plain)
            {
                break;
            }
            items.pop();
        }
        let mut parameters = Vec::new();
        for (position, whole) in items.into_iter().enumerate() {
            let item = tokens.without_default(whole.clone());
            let mut parameter = tokens.spell(item.clone());
            let (name, place) = match self.parameter_name(item.clone()) {
                Name::At(name) => (tokens.spell(name.clone()), name.start),
                Name::Missing(place) => {
                    let name = format!("__cu2cl_argument_{position}");
                    self.edits.insert_before(place, &name);
                    let (before, after) = (item.start..place, place..item.end);
                    parameter = format!("{} {name} {}", tokens.spell(before), tokens.spell(after));
                    (name, place)
                }
            };
            if keeps_defaults && item != whole {
                parameter = format!("{parameter} {}", tokens.spell(item.end..whole.end));
            }
            let is_pack = tokens.before(place) == "...";
            let expansion = if is_pack { "..." } else { "" };
            let is_deduced =
                tokens.has(item.clone(), &["auto"]) && tokens.text(item.start) != "template";
            parameters.push(TemplateParameter {
                declaration: parameter,
                argument: format!("{name}{expansion}"),
                ty: is_deduced.then(|| format!("decltype({name}){expansion}")),
            });
            // What follows a pack can only be deduced.
            if is_pack {
                break;
            }
        }
        parameters
    }

    fn parameter_name(&self, item: Range<usize>) -> Name {
        let tokens = self.tokens;
        let mut start = item.start;
        if tokens.text(start) == "template" {
            start = tokens.after_angles(start + 1).unwrap_or(start);
        }
        let is_type = matches!(tokens.text(start), "class" | "typename")
            && (start + 1..item.end).all(|it| tokens.text(it) != "::");
        tokens.declared_name(start..item.end, is_type)
    }
}
