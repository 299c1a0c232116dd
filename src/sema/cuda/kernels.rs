//! Which kernels to translate: the plain ones, and the instances of templates that can be found.

use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

use crate::diagnostics::Problem;
use crate::sema::names::lookup::LookupKind;
use crate::sema::overloads::Call;
use crate::sema::prelude::*;
use crate::settings::Settings;
use crate::source::Span;

/// The user's choice among kernels, by their names with or without scopes and template arguments.
struct KernelFilter {
    globs: Vec<WildMatch>,
    has_matched: Vec<bool>,
}

impl KernelFilter {
    fn takes(&mut self, names: &[&str]) -> bool {
        let mut is_taken = self.globs.is_empty();
        for (glob, has_matched) in self.globs.iter().zip(&mut self.has_matched) {
            if names.iter().any(|name| glob.matches(name)) {
                (is_taken, *has_matched) = (true, true);
            }
        }
        is_taken
    }
}

impl<'a> Checker<'a> {
    pub fn choose_roots(
        &mut self,
        launches: &[ast::Launch<'a>],
        settings: &Settings,
    ) -> Vec<FunctionId> {
        let mut choice = KernelFilter {
            globs: settings.kernels.iter().map(|glob| WildMatch::new(glob)).collect(),
            has_matched: vec![false; settings.kernels.len()],
        };
        let functions = std::mem::take(&mut self.top_level.functions);
        let is_kernel = |&declared: &FunctionDeclId| {
            self.function_decls[declared].written.has(Keywords::GLOBAL)
        };
        let kernels: Vec<_> = functions.iter().copied().filter(is_kernel).collect();
        let has_broken = self.report_broken(Keywords::GLOBAL, &mut choice);
        let (templates, mut plain): (Vec<_>, Vec<_>) =
            kernels.iter().partition(|&&declared| self.function_decls[declared].header.is_some());
        if kernels.is_empty() && !has_broken && !settings.only_requested_instances {
            plain = functions
                .into_iter()
                .filter(|&declared| {
                    self.function_decls[declared].written.has(Keywords::DEVICE)
                        && self.function_decls[declared].header.is_none()
                })
                .collect();
        }
        let mut roots = self.plain_roots(&plain, &mut choice);
        if !settings.only_requested_instances && !templates.is_empty() {
            roots.extend(self.declared_instances());
            roots.extend(self.launched_instances(launches, &templates));
        }
        let requests = self.tokens.requests.iter().take(settings.instances.len());
        self.program.requested = requests.map(|&request| self.requested_kernel(request)).collect();
        roots.extend(self.program.requested.iter().flatten());
        if !settings.only_requested_instances {
            self.warn_of_unused_templates(&templates, &roots, &mut choice);
        }
        let mut seen = FxHashSet::default();
        roots.retain(|&root| {
            let naming = &self.program.functions[root].naming;
            seen.insert(root)
                && choice.takes(&[
                    &naming.name,
                    &naming.source,
                    naming.source.split('<').next().unwrap_or_default(),
                ])
        });
        for (glob, _) in
            settings.kernels.iter().zip(choice.has_matched).filter(|(_, has_matched)| !has_matched)
        {
            self.problems.push(Problem::new(
                Code::NoSuchKernel,
                Span::default(),
                format!("no kernel's name matches `{glob}`"),
            ));
        }
        roots.sort_by_key(|&root| self.program.functions[root].at.start);
        roots
    }

    /// Reports the chosen functions with this keyword that do not parse, and says if there is any.
    fn report_broken(&mut self, keyword: Keywords, choice: &mut KernelFilter) -> bool {
        let broken: Vec<_> = self
            .top_level
            .broken
            .iter()
            .filter(|(broken, _)| broken.keywords.has(keyword))
            .copied()
            .collect();
        for (broken, at) in &broken {
            if choice.takes(broken.names) {
                self.report(&self.broken_failure(broken, *at));
            }
        }
        !broken.is_empty()
    }

    fn plain_roots(
        &mut self,
        functions: &[FunctionDeclId],
        choice: &mut KernelFilter,
    ) -> Vec<FunctionId> {
        let (mut roots, mut defined) = (Vec::new(), FxHashMap::default());
        for &declared in functions {
            if self.defining_declaration(declared).is_some() {
                match self.instance(declared, Vec::new()) {
                    Ok(function) => {
                        let Function { naming, ty, .. } = &self.program.functions[function];
                        if *defined
                            .entry((
                                self.function_decls[declared].context,
                                naming.name.clone(),
                                *ty,
                                self.units.of(self.function_decls[declared].written.at.start),
                            ))
                            .or_insert(function)
                            != function
                        {
                            let message = format!("`{}` is defined twice", naming.source);
                            self.report(&self.error(
                                Code::InvalidDeclaration,
                                self.function_decls[declared].written.place(),
                                message,
                            ));
                        }
                        roots.push(function);
                    }
                    Err(failure)
                        if choice.takes(&[self.function_decls[declared].written.name()]) =>
                    {
                        self.report(&failure)
                    }
                    Err(_) => {}
                }
            }
        }
        roots
    }

    /// The kernels that are explicitly instantiated or specialised.
    fn declared_instances(&mut self) -> Vec<FunctionId> {
        let mut roots = Vec::new();
        for (scope, written) in std::mem::take(&mut self.top_level.instances) {
            let Some(name) = written.item.declarator.name.filter(|_| written.signature().is_some())
            else {
                continue;
            };
            let Ok(found) = self.in_new_frame(scope, name.at, |checker| {
                checker.require(name, LookupKind::Ordinary)
            }) else {
                continue;
            };
            if !found.iter().any(|entity| matches!(entity, Entity::Function(declared) if self.function_decls[*declared].written.has(Keywords::GLOBAL))) {
                continue;
            }
            let declared = self.new_declared(written, None, scope, scope);
            match self.declared_instance(declared, &found) {
                Ok(function) => roots.extend(self.definition(function).map(|_| function)),
                Err(failure) => self.report(&failure),
            }
        }
        roots
    }

    /// The instances whose launches say enough without the host compiler.
    fn launched_instances(
        &mut self,
        launches: &[ast::Launch<'a>],
        templates: &[FunctionDeclId],
    ) -> Vec<FunctionId> {
        let names: FxHashSet<_> = templates
            .iter()
            .map(|&declared| self.function_decls[declared].written.name())
            .collect();
        let problems = self.problems.len();
        let mut roots = Vec::new();
        for launch in launches.iter().filter(|launch| names.contains(launch.kernel.last.text)) {
            let namespace = launch
                .namespaces
                .iter()
                .fold(Scopes::GLOBAL, |parent, name| self.open_namespace(parent, name, false));
            let scope = self.new_scope(namespace, ScopeKind::Block);
            if let Ok(function) =
                self.in_new_frame(scope, launch.kernel.at, |checker| checker.launched(launch))
                && self.program.functions[function].kind == FunctionKind::Kernel
                && self.definition(function).is_some()
            {
                roots.push((function, launch.kernel.at));
            }
        }
        self.problems.truncate(problems);
        let (refused, roots): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|&(kernel, _)| self.takes_host_lambda(kernel));
        for (_, at) in refused {
            let message = "this launch passes a lambda from host code, which is not translated";
            let help = "pass a class with a `__device__ operator()`, declared outside any function";
            self.report(&self.error(Code::NoInstance, at, message).help(help));
        }
        roots.into_iter().map(|(kernel, _)| kernel).collect()
    }

    /// Only the host compiler knows the layout of a lambda in host code.
    fn takes_host_lambda(&self, kernel: FunctionId) -> bool {
        let mut classes = self.functions[kernel]
            .signature
            .parameters
            .iter()
            .filter_map(|&ty| self.types().class(ty));
        classes.any(|class| self.classes[class].closure.is_some())
    }

    fn launched(&mut self, launch: &ast::Launch<'a>) -> Checked<FunctionId> {
        for name in launch.opaque {
            self.bind_failure(name, Failure::Silent, 0);
        }
        for simple in launch.locals {
            self.frame.scope = self.new_scope(self.frame.scope, ScopeKind::Block);
            self.local_declaration(simple, simple.at, &mut Vec::new())?;
        }
        let found = self.require(launch.kernel, LookupKind::Ordinary)?;
        let Operand::OverloadSet(functions) =
            self.entity_operand(found, &launch.kernel.last, launch.kernel.at)?
        else {
            return Err(Failure::Silent);
        };
        let Some(Ok(operands)) = launch
            .arguments
            .map(|arguments| self.unevaluated(|checker| checker.operands(arguments)))
        else {
            return self.only_function(&functions);
        };
        let mut call = Call {
            explicit: functions.explicit.as_deref(),
            ..Call::new("", None, &operands, launch.kernel.at)
        };
        let candidates = self.candidates(&functions.found, &mut call);
        self.best_candidate(candidates)
            .and_then(|chosen| chosen.function())
            .map_or_else(|| self.only_function(&functions), Ok)
    }

    fn requested_kernel(&mut self, request: TokenRange) -> Option<FunctionId> {
        let result = self
            .parser
            .expression(request)
            .map_err(|problem| Failure::new(problem, request))
            .and_then(|syntax| {
                let value = self
                    .in_new_frame(Scopes::GLOBAL, request, |checker| checker.expression(syntax))?;
                let mut inner = &value;
                while let ExprKind::Decay(operand)
                | ExprKind::AddressOf(operand)
                | ExprKind::Convert { operand, .. } = &inner.kind
                {
                    inner = operand;
                }
                match inner.kind {
                    ExprKind::Function(function)
                        if self.program.functions[function].kind == FunctionKind::Kernel =>
                    {
                        Ok(function)
                    }
                    _ => self.fail(Code::NoSuchKernel, request, "this does not name a kernel"),
                }
            });
        result.inspect_err(|failure| self.report(failure)).ok()
    }

    fn warn_of_unused_templates(
        &mut self,
        templates: &[FunctionDeclId],
        roots: &[FunctionId],
        choice: &mut KernelFilter,
    ) {
        let used: FxHashSet<_> =
            roots.iter().filter_map(|&root| self.functions[root].declared).collect();
        for &declared in templates {
            let (first, written) =
                (self.redeclarations(declared)[0], self.function_decls[declared].written);
            if self.function_decls[declared].has_body()
                && !used.contains(&first)
                && choice.takes(&[written.name()])
            {
                let example = |parameter: &ast::TemplateParameter| {
                    if matches!(parameter.kind, ast::TemplateParameterKind::Value(_)) {
                        "1"
                    } else {
                        "float"
                    }
                };
                let arguments: Vec<_> = self.function_decls[declared]
                    .header
                    .into_iter()
                    .flatten()
                    .map(example)
                    .collect();
                let name =
                    self.naming(self.function_decls[declared].context, written.name(), &[]).source;
                let failure = self.error(
                    Code::NoInstance,
                    written.place(),
                    format!("the kernel template `{name}` has no instance, so it is left out"),
                );
                self.report(&failure.help(format!(
                    "name each instance that you need, as in `--instantiate '{name}<{}>'`",
                    arguments.join(", ")
                )));
            }
        }
    }
}
