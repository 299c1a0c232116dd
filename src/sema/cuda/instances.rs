//! The instances of kernel templates that host code uses, and what is said of those that are missed.

use rustc_hash::FxHashSet;

use crate::diagnostics::Problem;
use crate::sema::host::{HostUses, KernelUse, UsedInstance};
use crate::sema::prelude::*;

/// How many of a template's unknown uses a warning shows.
const NOTE_LIMIT: usize = 3;

impl<'a> Checker<'a> {
    /// The instances that can be translated without the host compiler. `is_chosen` says whether the
    /// user cares for a template's errors.
    pub(super) fn used_instances(
        &mut self,
        uses: &HostUses,
        mut is_chosen: impl FnMut(&str) -> bool,
    ) -> Vec<FunctionId> {
        let mut roots = Vec::new();
        for KernelUse { template, at, instance } in &uses.kernels {
            let name = self.function_decls[*template].written.name();
            let definition = match instance {
                UsedInstance::Known(kernel) => self.definition(*kernel),
                _ => self.defining_declaration(*template),
            };
            if definition.is_none() {
                continue;
            }
            match instance {
                UsedInstance::Known(kernel) if !self.takes_host_lambda(*kernel) => {
                    roots.push(*kernel)
                }
                UsedInstance::Known(_) if is_chosen(name) => {
                    let message =
                        "this launch passes a lambda from host code, which is not translated";
                    self.report(&self.error(Code::HostLambda, *at, message));
                }
                UsedInstance::Invalid(failure) if is_chosen(name) => {
                    self.report(&self.noted(failure.clone(), *at, "host code uses the kernel here"))
                }
                _ => {}
            }
        }
        roots
    }

    /// Warns of the host code that could not be followed, unless the user has named the instances.
    pub(super) fn report_loose_ends(&mut self, uses: &HostUses) {
        if !self.program.requested.is_empty() {
            return;
        }
        for (at, why) in &uses.unknown_calls {
            let message = "this may call a template that launches kernels, and cannot be followed";
            let mut problem = Problem::new(Code::UnknownInstance, self.tokens.span(*at), message);
            if let Failure::Error(cause, ..) = why {
                problem = problem.note(cause.span, cause.message.clone());
            }
            self.problems.push(problem);
        }
        if let Some(at) = uses.cut_short {
            let message = "the host's templates have too many instances to follow from here";
            self.report(&self.error(Code::UnknownInstance, at, message));
        }
    }

    /// Only the host compiler knows the layout of a lambda in host code.
    fn takes_host_lambda(&self, kernel: FunctionId) -> bool {
        let parameters = &self.functions[kernel].signature.parameters;
        parameters.iter().any(|&ty| self.mentions_class(ty, &|class| class.is_closure))
    }

    /// The warning for a template that has no instance among `roots`, or that may have more.
    /// An instance that the user asks for settles what the template needs.
    pub(super) fn missing_instances(
        &mut self,
        template: FunctionDeclId,
        roots: &[FunctionId],
        uses: &HostUses,
    ) -> Option<Problem> {
        let first = self.redeclarations(template)[0];
        let is_instance = |kernel: &FunctionId| self.functions[*kernel].declared == Some(first);
        let own = || uses.kernels.iter().filter(|it| it.template == first);
        let mut seen = FxHashSet::default();
        let unknown: Vec<_> = own()
            .filter_map(|it| match &it.instance {
                UsedInstance::Unknown(why) if seen.insert(it.at.start) => Some((it.at, why)),
                _ => None,
            })
            .collect();
        let has_instance = roots.iter().any(is_instance);
        let is_explained = !has_instance && unknown.is_empty() && own().next().is_some();
        if self.program.requested.iter().flatten().any(is_instance)
            || has_instance && unknown.is_empty()
            || is_explained
        {
            return None;
        }
        let (name, example) = self.example_instance(template);
        let message = match (has_instance, unknown.is_empty()) {
            (true, _) => format!("host code may use more instances of `{name}` than were found"),
            (_, false) => {
                format!("no instance of the kernel template `{name}` was found, so it is left out")
            }
            (_, true) => format!("the kernel template `{name}` has no instance, so it is left out"),
        };
        let code = if unknown.is_empty() { Code::NoInstance } else { Code::UnknownInstance };
        let place = self.tokens.span(self.function_decls[template].written.place());
        let mut problem = Problem::new(code, place, message).help(way_round(&example));
        for (at, why) in unknown.into_iter().take(NOTE_LIMIT) {
            problem =
                problem.note(self.tokens.span(at), "its template arguments are not known here");
            if let Failure::Error(cause, ..) = why
                && problem.notes.iter().all(|(_, note)| *note != cause.message)
            {
                problem = problem.note(cause.span, cause.message.clone());
            }
        }
        Some(problem)
    }

    /// The error for a file whose kernels are all templates without instances.
    pub(super) fn no_kernel_found(&self, template: FunctionDeclId) -> Problem {
        let place = self.tokens.span(self.function_decls[template].written.place());
        let message = "no kernel was translated, as no instance of a kernel template was found";
        Problem::new(Code::NoKernelFound, place, message)
            .help(way_round(&self.example_instance(template).1))
    }

    /// The template's name, and that with arguments of the right kinds.
    fn example_instance(&self, template: FunctionDeclId) -> (String, String) {
        let declared = &self.function_decls[template];
        let example = |parameter: &ast::TemplateParameter| match parameter.kind {
            ast::TemplateParameterKind::Value(_) => "1",
            _ => "float",
        };
        let arguments: Vec<_> = declared.header.into_iter().flatten().map(example).collect();
        let name = self.naming(declared.context, declared.written.name(), &[]).source;
        let instance = format!("{name}<{}>", arguments.join(", "));
        (name, instance)
    }
}

fn way_round(example: &str) -> String {
    format!(
        "name each instance that you need, as in `--instantiate '{example}'`, \
         or let the host compiler find them with `--ask-host`"
    )
}
