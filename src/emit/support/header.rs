//! The header that many translations share. It has every snippet, each under a macro by which a
//! translation asks for it, so it depends only on the version and the target.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Snippets, conditions};
use crate::emit::Printer;
use crate::ir::SnippetInstance;
use crate::marks::Extension;
use crate::settings::Abilities;

const EDITION: &str = "CU2CL_SUPPORT_EDITION";

pub fn shared_header(abilities: Abilities) -> String {
    let (body, version) = (body(abilities), env!("CARGO_PKG_VERSION"));
    format!(
        "// Support code for the translations of cu2cl {version}: what CUDA has and OpenCL C lacks.\n\
         \n#if {EDITION} != {:#x}\n\
         #error \"This header is for another version or target of cu2cl: translate again.\"\n\
         #endif\n{body}",
        edition(&body)
    )
}

fn edition(body: &str) -> u32 {
    FxBuildHasher.hash_one(body) as u32
}

fn request(name: &str) -> String {
    format!("CU2CL_USE_{}", name.strip_prefix("cu2cl_").unwrap_or(name))
}

fn body(abilities: Abilities) -> String {
    let mut all = SnippetInstance::all();
    if abilities.takes_ptx {
        conditions::keep_nvidias(all.iter_mut().map(|snippet| &mut snippet.text));
    }
    let mut text = String::from("\n");
    for snippet in all.iter().rev().filter(|snippet| !snippet.prerequisites.is_empty()) {
        let needs = snippet.prerequisites.iter().map(|name| format!("#define {}\n", request(name)));
        _ = writeln!(
            text,
            "#ifdef {}\n{}#endif",
            request(&snippet.full_name),
            String::from_iter(needs)
        );
    }
    for snippet in all.iter().filter(|snippet| !snippet.text.trim().is_empty()) {
        _ = writeln!(
            text,
            "\n#ifdef {}\n{}\n#endif",
            request(&snippet.full_name),
            snippet.text.trim()
        );
    }
    text
}

impl Printer<'_> {
    pub(super) fn include_header(&mut self, name: &str, snippets: &Snippets) {
        self.guard(Vec::new(), true);
        self.output.verbatim(&format!("#define {EDITION} {:#x}", edition(&body(self.abilities))));
        self.request(snippets.all().iter());
        if let Some(module) = &self.module.without_doubles {
            let others = Snippets::of(module, self.abilities);
            let is_new = |other: &&SnippetInstance| {
                !snippets
                    .all()
                    .iter()
                    .any(|it| it.text == other.text && it.is_named && it.extensions.is_empty())
            };
            self.output.verbatim(&format!("#ifndef {}", Extension::Fp64.name()));
            self.request(others.all().iter().filter(is_new));
            self.output.verbatim("#endif");
        }
        self.output.verbatim(&format!("#include \"{name}\""));
    }

    fn request<'s>(&mut self, snippets: impl Iterator<Item = &'s SnippetInstance>) {
        let mut named: Vec<_> = snippets.filter(|snippet| snippet.is_named).collect();
        named.sort_by_key(|snippet| &snippet.extensions);
        for snippet in named {
            self.guard(snippet.extensions.clone(), false);
            self.output.verbatim(&format!("#define {}", request(&snippet.full_name)));
        }
        self.guard(Vec::new(), false);
    }
}
