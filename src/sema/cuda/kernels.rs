//! Which kernels to translate: the plain ones, and the instances of templates that can be found.

use rustc_hash::{FxHashMap, FxHashSet};
use wildmatch::WildMatch;

use crate::diagnostics::Problem;
use crate::sema::host::HostUses;
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;
use crate::settings::Settings;
use crate::source::Span;

/// How many kernels an error lists.
const NAME_LIMIT: usize = 8;

/// The user's choice among kernels, by their names with or without scopes and template arguments.
struct KernelFilter {
    globs: Vec<WildMatch>,
    has_matched: Vec<bool>,
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

impl KernelFilter {
    fn takes(&mut self, names: &[&str]) -> bool {
        let mut is_taken = self.globs.is_empty();
        for (glob, has_matched) in self.globs.iter().zip(&mut self.has_matched) {
            if names.iter().any(|name| glob.matches(&without_spaces(name))) {
                (is_taken, *has_matched) = (true, true);
            }
        }
        is_taken
    }
}

impl<'a> Checker<'a> {
    pub fn choose_roots(
        &mut self,
        declarations: &'a [ast::Declaration<'a>],
        settings: &Settings,
    ) -> Vec<FunctionId> {
        let mut choice = KernelFilter {
            globs: settings
                .kernels
                .iter()
                .map(|glob| WildMatch::new(&without_spaces(glob)))
                .collect(),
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
        if kernels.is_empty() && !has_broken && !settings.is_whole_program {
            plain = functions
                .into_iter()
                .filter(|&declared| {
                    self.function_decls[declared].written.has(Keywords::DEVICE)
                        && self.function_decls[declared].header.is_none()
                })
                .collect();
        }
        let mut roots = self.plain_roots(&plain, &mut choice);
        let mut uses = HostUses::default();
        if !settings.only_requested_instances && !templates.is_empty() {
            roots.extend(self.declared_instances());
            let names = templates.iter().map(|&it| self.function_decls[it].written.name());
            uses = self.follow_host_code(declarations, names.collect());
            roots.extend(self.used_instances(&uses, |name| choice.takes(&[name])));
        }
        let requests = self.tokens.requests.iter().take(settings.instances.len());
        self.program.requested = requests.map(|&request| self.requested_kernel(request)).collect();
        roots.extend(self.program.requested.iter().flatten());
        let mut seen = FxHashSet::default();
        roots.retain(|&root| seen.insert(root));
        let all = roots.clone();
        roots.retain(|&root| {
            let Naming { name, source, .. } = &self.program.functions[root].naming;
            let mut names =
                vec![name.as_str(), source.as_str(), source.split('<').next().unwrap_or_default()];
            // It may be chosen in the words that asked for it.
            let requests = self.program.requested.iter().zip(&settings.instances);
            names.extend(requests.filter(|it| *it.0 == Some(root)).map(|it| it.1.as_str()));
            choice.takes(&names)
        });
        // Under `cc` nothing is missing that the program could launch.
        if !(settings.is_whole_program && settings.only_requested_instances) {
            self.report_missing(&templates, &roots, &uses, &mut choice);
        }
        for (glob, _) in
            settings.kernels.iter().zip(choice.has_matched).filter(|(_, has_matched)| !has_matched)
        {
            let message = format!("no kernel's name matches `{glob}`");
            let mut problem = Problem::new(Code::NoSuchKernel, Span::default(), message);
            let name =
                |&root: &FunctionId| format!("`{}`", self.program.functions[root].naming.source);
            let names: Vec<_> = all.iter().take(NAME_LIMIT).map(name).collect();
            if !names.is_empty() {
                problem = problem.help(format!(
                    "the names include {}; `*` stands for any text",
                    names.join(", ")
                ));
            }
            self.problems.push(problem);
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

    /// Says what is left out, and says so if that is everything.
    fn report_missing(
        &mut self,
        templates: &[FunctionDeclId],
        roots: &[FunctionId],
        uses: &HostUses,
        choice: &mut KernelFilter,
    ) {
        let mut chosen = templates.to_vec();
        chosen.retain(|&it| {
            self.function_decls[it].has_body()
                && choice.takes(&[self.function_decls[it].written.name()])
        });
        if !chosen.is_empty() {
            self.report_loose_ends(uses);
        }
        for &template in &chosen {
            let warning = self.missing_instances(template, roots, uses);
            self.problems.extend(warning);
        }
        let is_kernel =
            |&root: &FunctionId| self.program.functions[root].kind == FunctionKind::Kernel;
        if roots.iter().any(is_kernel) || choice.has_matched.contains(&false) {
            return;
        }
        self.problems.push(match (chosen.last(), roots) {
            (Some(&template), _) => self.no_kernel_found(template),
            (None, []) => {
                Problem::new(Code::NoKernel, Span::default(), "the file defines no kernel")
            }
            (None, _) => {
                let message = "the file defines no kernel, so its device functions are translated";
                Problem::new(Code::NoKernel, Span::default(), message)
            }
        });
    }
}
