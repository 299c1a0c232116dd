//! A kernel's body becomes a stub that launches it, and a `__device__` function loses its body.

use std::ops::Range;

use super::sites::{Site, SiteKind};
use super::{CudaDeclaration, Rewriter};
use crate::outline::{ExecutionSpace, Keywords, Name};
use crate::settings::UNNAMED_NAMESPACE;

const TRAPPING_BODY: &str = "{ __cu2cl_device_only(__func__); }";

impl Rewriter<'_> {
    /// `name` is `None` for a constructor or destructor.
    pub(super) fn function(&mut self, declaration: &CudaDeclaration, name: Option<Range<usize>>) {
        let (parameters, body) = (declaration.after_name, declaration.body);
        let keywords = self.keywords(declaration);
        if keywords.execution_space() == ExecutionSpace::Global
            && let Some(name) = name
        {
            return self.kernel(declaration, name, body);
        }
        if keywords.has(Keywords::HOST | Keywords::CONSTEXPR)
            || name.is_none() && self.is_also_for_host(parameters)
        {
            return;
        }
        if let Some(body) = body {
            // The shadow of a device variable is constructed on the host.
            self.replace_body(body, if name.is_some() { TRAPPING_BODY } else { "{}" });
        }
    }

    /// Whether this `__device__` constructor or destructor defines one that its class declared for
    /// the host. As under nvcc, it is then for both.
    fn is_also_for_host(&mut self, parameters: usize) -> bool {
        let tokens = self.tokens;
        let mut list = tokens.split_list(parameters + 1..tokens.partner(parameters));
        list.retain(|parameter| tokens.spell(parameter.clone()) != "void");
        let is_destructor = tokens.before(parameters.wrapping_sub(1)) == "~";
        let member = (tokens.before(parameters), is_destructor, list.len());
        if !self.is_in_namespace() {
            self.device_only_members.insert(member);
        }
        tokens.is_identifier(parameters.wrapping_sub(1))
            && !self.device_only_members.contains(&member)
            && self.is_in_namespace()
    }

    pub(super) fn lambda(&mut self, space: ExecutionSpace, body: usize) {
        if space == ExecutionSpace::Device {
            self.replace_body(body, TRAPPING_BODY);
        }
    }

    fn replace_body(&mut self, brace: usize, text: &str) {
        self.edits.replace(brace..self.tokens.after(brace), text);
        self.replaced_body = Some(brace);
    }

    fn kernel(&mut self, declaration: &CudaDeclaration, name: Range<usize>, body: Option<usize>) {
        let tokens = self.tokens;
        let open = declaration.after_name;
        let mut parameters = tokens.split_list(open + 1..tokens.partner(open));
        parameters.retain(|parameter| tokens.spell(parameter.clone()) != "void");

        let is_abbreviated = tokens.has(open..tokens.partner(open), &["auto"]);
        let (mut signature, mut types, mut arguments) = (String::new(), Vec::new(), Vec::new());
        let mut names = Vec::new();
        for (position, parameter) in parameters.into_iter().enumerate() {
            let parameter = tokens.without_default(parameter);
            let (argument, place) = match tokens.declared_name(parameter.clone(), false) {
                Name::At(name) => (tokens.spell(name.clone()), name),
                Name::Missing(place) => {
                    let name = format!("__cu2cl_parameter_{position}");
                    if body.is_some() {
                        self.edits.insert_before(place, &name);
                    }
                    (name, place..place)
                }
            };
            signature += &tokens.spell(parameter.start..place.start);
            signature += &(tokens.spell(place.end..parameter.end) + ",");
            let expansion = if tokens.before(place.start) == "..." { "..." } else { "" };
            types.push(format!(
                "typename ::__cu2cl::Unqualified<decltype({argument})>::Type{expansion}"
            ));
            arguments.push(format!(
                "::__cu2cl::Passed<decltype({argument})>::as({argument}){expansion}"
            ));
            names.push(argument);
        }
        signature.extend(declaration.template_parameters.clone().map(|list| tokens.spell(list)));
        signature.retain(|character| character != ' ');

        self.kernels.extend(
            tokens
                .top_level(name.clone())
                .filter(|&it| tokens.is_identifier(it))
                .last()
                .map(|it| tokens.text(it)),
        );
        let mut written = tokens.spell(name);
        let is_specialisation =
            declaration.template_parameters.as_ref().is_some_and(Range::is_empty);
        if is_specialisation && !written.ends_with('>') {
            written += "<>";
        }
        let qualified = self.qualify(&written);
        self.signatures.entry(qualified.clone()).or_default().insert(signature);
        let Some(body) = body else { return };

        let header = declaration.template_parameters.clone().unwrap_or_default();
        let has_pack = tokens.has(header, &["..."]);
        let needs_signature = is_specialisation || is_abbreviated || has_pack;
        // A parameter may hide the kernel's own name.
        let address = match names.contains(&written) {
            true => format!("::{}", qualified.replace(&format!("{UNNAMED_NAMESPACE}::"), "")),
            false => self.unambiguous(written),
        };
        let site = Site { name: qualified, kind: SiteKind::Kernel { needs_signature } };
        let site = self.add_site(declaration, site);
        let is_template = declaration.template_parameters.is_some() || is_abbreviated;
        let class =
            if is_template && !self.sharing.kernel_templates { "OwnKernel" } else { "Kernel" };
        let stub = format!(
            "{{ ::__cu2cl::{class}<{}, void (*)({}), &{address}{} >::launch({}); }}",
            site.class,
            types.join(", "),
            site.arguments,
            arguments.join(", ")
        );
        self.replace_body(body, &stub);
    }
}
