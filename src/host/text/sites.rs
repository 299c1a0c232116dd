//! A site is an incomplete class that stands for one kernel or variable in symbol names, with the
//! same template parameters. `runtime/include/cu2cl/stubs.h` says how it is used.

use std::ops::Range;

use super::declarators::Name;
use super::{Declaration, Rewriter};

pub const SITE_PREFIX: &str = "__cu2cl_site_";

pub struct Site {
    /// Qualified, and without a template's arguments.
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
pub struct SiteUse {
    pub class: String,
    /// `template <…>` and `<…>`, or nothing.
    pub header: String,
    pub arguments: String,
}

impl Rewriter<'_> {
    /// Declares a new site just before the declaration.
    pub(super) fn add_site(&mut self, declaration: &Declaration, site: Site) -> SiteUse {
        let class = format!("{SITE_PREFIX}{}", self.sites.len());
        // A variable is named through a reference with this header, which so needs the defaults.
        let keeps_defaults = site.kind == SiteKind::Variable;
        self.sites.push(site);
        let (mut header, mut arguments) = (String::new(), String::new());
        if let Some(list) = declaration.template_parameters.clone().filter(|it| !it.is_empty()) {
            let (parameters, names): (Vec<_>, Vec<_>) =
                self.template_parameters(list, keeps_defaults).unzip();
            header = format!("template <{} >", parameters.join(", "));
            arguments = format!("<{}>", names.join(", "));
        }
        self.edits.insert_before(declaration.start, &format!("{header} struct {class};"));
        SiteUse { class: class + &arguments, header, arguments }
    }

    /// Each parameter that must be given to name an instance, with the argument that passes it on.
    fn template_parameters(
        &mut self,
        list: Range<usize>,
        keeps_defaults: bool,
    ) -> std::vec::IntoIter<(String, String)> {
        let tokens = self.tokens;
        let mut items = tokens.split_list(list);
        // Unnamed parameters with defaults are `enable_if`s, which follow from the others.
        while let [_, .., last] = items.as_slice() {
            let declaration = tokens.without_default(last.clone());
            if declaration == *last || matches!(self.parameter_name(declaration), Name::At(_)) {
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
            let is_pack = tokens.before(place) == b"...";
            parameters.push((parameter, if is_pack { name + "..." } else { name }));
            // What follows a pack can only be deduced.
            if is_pack {
                break;
            }
        }
        parameters.into_iter()
    }

    fn parameter_name(&self, item: Range<usize>) -> Name {
        let tokens = self.tokens;
        let mut start = item.start;
        if tokens.text(start) == b"template" {
            start = tokens.skip_angles(start + 1).unwrap_or(start);
        }
        let is_type = matches!(tokens.text(start), b"class" | b"typename")
            && (start + 1..item.end).all(|it| tokens.text(it) != b"::");
        tokens.declared_name(start..item.end, is_type)
    }
}
