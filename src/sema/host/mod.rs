//! Follows host code to the instances of kernel templates that it uses.
//!
//! Host code is not checked: it calls libraries that we never read. It is *followed*, from the
//! functions that are no templates and from explicit instantiations, through the instances of the
//! host's own templates, to each place that names a kernel. On the way, whatever cannot be worked
//! out is a failure that spreads only to what needs its type or its value. An instance is known by
//! its declaration and its template arguments, never by its text.
//!
//! The constants and types come from the checker proper, so they mean what they do in device code.

mod calls;
mod expressions;
mod leads;
mod libraries;
mod objects;
mod roots;
mod statements;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::DeclaratorDecl;
use super::prelude::*;
use leads::Leads;

/// How deeply the host's instances may call one another. gcc allows 900 levels.
const DEPTH_LIMIT: u32 = 1024;
/// How many scopes following may open, which leaves most to device code.
const SCOPE_LIMIT: usize = 300_000;

/// A place where host code names a kernel template.
pub struct KernelUse {
    pub template: FunctionDeclId,
    pub at: TokenRange,
    pub instance: UsedInstance,
}

pub enum UsedInstance {
    Known(FunctionId),
    /// Its arguments are known, but its signature has this error.
    Invalid(Failure),
    /// Its arguments hang on this failure.
    Unknown(Failure),
}

/// Whether the host compiler instantiates the code that is being followed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Certainty {
    #[default]
    Sure,
    /// It is under an `if constexpr` that cannot be decided, so no kernel in it counts as known.
    Unsure,
    /// It is a template as written, which code that cannot be read may use. Only the kernels that it
    /// names outright count.
    Unused,
}

/// How the code that is being followed was reached.
#[derive(Clone, Default)]
struct Path {
    certainty: Certainty,
    depth: u32,
    /// Why some template argument on the way is not known.
    gap: Option<Failure>,
}

#[derive(Clone, Copy)]
enum HostBody<'a> {
    Function(ast::BodyId),
    Lambda(&'a ast::Stmt<'a>),
}

/// A body to follow, in a scope that binds its template's parameters.
struct Visit<'a> {
    scope: ScopeId,
    parameters: &'a [ast::Parameter<'a>],
    body: HostBody<'a>,
    /// With the head.
    at: TokenRange,
    path: Path,
}

/// An instance of a host function: where its definition starts, its class or namespace, and its
/// template arguments.
type VisitKey = (u32, ScopeId, Vec<TemplateArgument>, Certainty);

#[derive(Default)]
pub struct HostCode<'a> {
    leads: Leads<'a>,
    pending: VecDeque<Visit<'a>>,
    visited: FxHashSet<VisitKey>,
    /// The classes whose objects have been followed.
    objects: FxHashSet<ClassId>,
    /// The classes that stand for Thrust's containers, with the types of their elements.
    elements: FxHashMap<Type, Type>,
    path: Path,
    /// A template argument leads to a kernel, so any statement of this body may.
    follows_all: bool,
    /// The local variables that nothing has needed yet.
    deferred: FxHashMap<&'a str, Vec<(ScopeId, DeclaratorDecl<'a>)>>,
    /// The variables whose initialisers, and the constants whose values, have been followed.
    variables: FxHashSet<VariableId>,
    constants: FxHashSet<GlobalId>,
    uses: HostUses,
}

#[derive(Default)]
pub struct HostUses {
    pub kernels: Vec<KernelUse>,
    /// The calls that may be of a host template that launches kernels, with why that is not known.
    pub unknown_calls: Vec<(TokenRange, Failure)>,
    /// Where a limit stopped the search.
    pub cut_short: Option<TokenRange>,
}

impl<'a> Checker<'a> {
    /// The uses of the kernel templates that have these names. Nothing is reported.
    pub fn follow_host_code(
        &mut self,
        declarations: &'a [ast::Declaration<'a>],
        templates: FxHashSet<&'a str>,
    ) -> HostUses {
        let (problems, limits) = (self.problems.len(), self.limits.clone());
        let most_scopes = self.scopes.count() + SCOPE_LIMIT;
        self.host.leads = Leads::find(declarations, templates, self.tokens);
        self.follow_roots(declarations);
        while let Some(visit) = self.host.pending.pop_front() {
            let is_spent = self.scopes.count() > most_scopes || self.limits.check().is_err();
            if is_spent || visit.path.depth > DEPTH_LIMIT {
                self.host.uses.cut_short.get_or_insert(visit.at);
                continue;
            }
            let _ = self.in_new_frame(visit.scope, visit.at, |checker| {
                checker.follow_body(visit);
                Ok(())
            });
        }
        self.problems.truncate(problems);
        self.limits = limits;
        std::mem::take(&mut self.host).uses
    }

    /// The way to what the current code calls.
    fn onward(&self, gap: Option<Failure>) -> Path {
        let path = &self.host.path;
        Path { depth: path.depth + 1, gap: gap.or(path.gap.clone()), ..*path }
    }
}
