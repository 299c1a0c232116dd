//! Checks all that the kernels reach, and reports what they cannot use.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::Problem;
use crate::sema::limits::DEPTH_LIMIT;
use crate::sema::prelude::*;
use crate::settings::Settings;

/// How many steps of the chain of instantiation an error shows.
const CHAIN_LIMIT: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Function(FunctionId),
    Global(GlobalId),
    /// The destruction of an object of this class.
    Destruction(ClassId),
}

#[derive(Default)]
struct Node {
    /// What first used it, and where.
    origin: Option<(Item, TokenRange)>,
    /// How many template instances lead to it.
    depth: u32,
    users: Vec<Item>,
}

/// Collects what a body or an initialiser uses.
struct Uses<'p> {
    program: &'p CheckedProgram,
    found: Vec<(Item, TokenRange)>,
}

impl Uses<'_> {
    fn object(&mut self, ty: Type, at: TokenRange) {
        let class = self.program.types.class(self.program.types.innermost(ty));
        self.found.extend(
            class
                .filter(|&class| self.program.classes[class].needs_destruction)
                .map(|class| (Item::Destruction(class), at)),
        );
    }

    fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Call { function, .. }
            | ExprKind::Construct { constructor: function, .. }
            | ExprKind::Function(function) => self.found.push((Item::Function(*function), expr.at)),
            ExprKind::Global(global) => self.found.push((Item::Global(*global), expr.at)),
            ExprKind::Destroy(object) => self.object(object.ty, expr.at),
            ExprKind::Statements(statements, _) => {
                statements.iter().for_each(|statement| self.statement(statement))
            }
            _ => {}
        }
        if expr.category == Category::Prvalue {
            self.object(expr.ty, expr.at);
        }
        expr.each_operand(&mut |operand| self.expression(operand));
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => self.expression(expr),
            StmtKind::Declare(declarators) => {
                for (local, initializer) in declarators {
                    self.object(self.program.locals[*local].ty, statement.at);
                    initializer.iter().for_each(|initializer| self.expression(initializer));
                }
            }
            StmtKind::DeclareGlobal(globals) => self
                .found
                .extend(globals.iter().map(|&global| (Item::Global(global), statement.at))),
            StmtKind::Block(statements) => {
                statements.iter().for_each(|statement| self.statement(statement))
            }
            StmtKind::If { condition, then, otherwise } => {
                self.expression(condition);
                [then].into_iter().chain(otherwise).for_each(|branch| self.statement(branch));
            }
            StmtKind::Switch { value, body } => {
                self.expression(value);
                self.statement(body);
            }
            StmtKind::Loop(repetition) => {
                repetition
                    .init
                    .iter()
                    .chain([&repetition.body])
                    .for_each(|statement| self.statement(statement));
                repetition
                    .condition
                    .iter()
                    .chain(&repetition.step)
                    .for_each(|expr| self.expression(expr));
            }
            StmtKind::Asm(asm) => asm
                .outputs
                .iter()
                .chain(&asm.inputs)
                .for_each(|(_, operand)| self.expression(operand)),
            StmtKind::Case(_)
            | StmtKind::Label(_)
            | StmtKind::Goto(_)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Return(None) => {}
        }
    }
}

#[derive(Default)]
struct Graph {
    nodes: FxHashMap<Item, Node>,
    failed: Vec<Item>,
    /// The errors, which are reported only if a kernel reaches their item.
    errors: Vec<(Item, Failure)>,
}

impl<'a> Checker<'a> {
    /// Makes the program's roots those of `roots` that reach no error.
    /// The errors that `tables` reach are reported too.
    pub fn reach(&mut self, roots: Vec<FunctionId>, tables: &[GlobalId], settings: &Settings) {
        let mut graph = Graph::default();
        self.explore(roots.iter().map(|&root| Item::Function(root)).collect(), &mut graph);
        self.explore(tables.iter().copied().map(Item::Global).collect(), &mut graph);
        for (item, failure) in std::mem::take(&mut graph.errors) {
            self.report_reached(item, failure, &graph);
        }
        self.explore(
            self.program.device_variables.iter().map(|&global| Item::Global(global)).collect(),
            &mut graph,
        );
        let mut failed = FxHashSet::default();
        while let Some(item) = graph.failed.pop() {
            if failed.insert(item) {
                graph.failed.extend(&graph.nodes[&item].users);
            }
        }
        self.program.device_variables.retain(|&global| !failed.contains(&Item::Global(global)));
        if let Err(failure) = self.limits.check() {
            return self.report(&failure);
        }
        let (skipped, kept): (Vec<_>, Vec<_>) =
            roots.into_iter().partition(|&root| failed.contains(&Item::Function(root)));
        let is_explained = self.problems.iter().any(|problem| !problem.code.is_warning());
        for root in skipped.into_iter().filter(|_| settings.keep_going || !is_explained) {
            let place =
                self.functions[root].declared.map_or(self.program.functions[root].at, |declared| {
                    self.function_decls[declared].written.place()
                });
            let name = &self.program.functions[root].naming.source;
            self.problems.push(Problem::kernel_skipped(name, self.tokens.span(place)));
        }
        for request in &mut self.program.requested {
            *request = request.filter(|&root| !failed.contains(&Item::Function(root)));
        }
        self.program.roots = kept;
    }

    fn explore(&mut self, mut pending: VecDeque<Item>, graph: &mut Graph) {
        pending.retain(|&item| !graph.nodes.contains_key(&item));
        graph.nodes.extend(pending.iter().map(|&item| (item, Node::default())));
        while let Some(item) = pending.pop_front().filter(|_| self.limits.check().is_ok()) {
            let mut failures = self.failures_of(item);
            for (used, at) in self.uses(item) {
                if let Err(failure) = self.check_use(used, at) {
                    failures.push(failure);
                    continue;
                }
                let depth = graph.nodes[&item].depth + u32::from(self.is_instance(used));
                if depth > DEPTH_LIMIT {
                    self.overflow(
                        at,
                        format!("template instances call one another more than {DEPTH_LIMIT} deep"),
                    );
                }
                let node = graph.nodes.entry(used).or_insert_with(|| {
                    pending.push_back(used);
                    Node { origin: Some((item, at)), depth, users: Vec::new() }
                });
                node.users.push(item);
            }
            graph.failed.extend(failures.first().map(|_| item));
            graph.errors.extend(failures.into_iter().map(|failure| (item, failure)));
        }
    }

    fn failures_of(&mut self, item: Item) -> Vec<Failure> {
        let Item::Function(function) = item else { return Vec::new() };
        match self.check_body(function) {
            Err(failure) if self.functions[function].failures.is_empty() => vec![failure],
            _ => self.functions[function].failures.clone(),
        }
    }

    fn uses(&self, item: Item) -> Vec<(Item, TokenRange)> {
        let mut uses = Uses { program: &self.program, found: Vec::new() };
        match item {
            Item::Function(function) => {
                let Function { body, kind, at, .. } = &self.program.functions[function];
                if let Some(body) = body {
                    body.parameters
                        .iter()
                        .filter(|_| *kind != FunctionKind::Kernel)
                        .for_each(|&parameter| uses.object(self.program.locals[parameter].ty, *at));
                    body.initializers.iter().for_each(|(_, value)| uses.expression(value));
                    uses.statement(&body.block);
                }
                let attempted = self.functions[function]
                    .attempted_calls
                    .iter()
                    .filter(|(callee, _)| !self.program.functions[*callee].is_constexpr);
                uses.found.extend(attempted.map(|&(callee, at)| (Item::Function(callee), at)));
            }
            Item::Global(global) => {
                self.program.globals[global].value.iter().for_each(|value| uses.expression(value));
                uses.found.retain(|(item, _)| !matches!(item, Item::Destruction(_)));
            }
            Item::Destruction(class) => {
                let Class { destructor, bases, fields, at, .. } = &self.program.classes[class];
                uses.found.extend(destructor.map(|destructor| (Item::Function(destructor), *at)));
                uses.found.extend(bases.iter().map(|base| (Item::Destruction(base.class), *at)));
                fields.iter().for_each(|field| uses.object(field.ty, field.at));
            }
        }
        uses.found
    }

    /// Whether device code may use the item at all.
    fn check_use(&mut self, item: Item, at: TokenRange) -> Checked<()> {
        match item {
            Item::Function(function) if self.is_host_only(function) => {
                let Function { naming, at: declaration, .. } = &self.program.functions[function];
                let failure = self.error(
                    Code::HostOnly,
                    at,
                    format!("device code cannot call the host function `{}`", naming.source),
                );
                Err(self.noted(
                    failure.help("mark it `__host__ __device__`"),
                    *declaration,
                    "it is declared here",
                ))
            }
            Item::Function(function)
                if self.program.functions[function].kind == FunctionKind::Kernel =>
            {
                self.refuse(at, "a kernel's address in device code", "launch it from the host")
            }
            Item::Function(function) => {
                self.refuse_unsupported(&self.program.functions[function].marks, at)
            }
            Item::Global(global) if let Some(why) = &self.globals[global].host_only => {
                let Global { naming, at: declaration, .. } = &self.program.globals[global];
                let failure = self.error(
                    Code::HostOnly,
                    at,
                    format!("device code cannot use the host variable `{}`", naming.source),
                );
                let failure = failure.help(
                    "make it `__device__`, `__constant__` or `constexpr`, or pass it to the kernel",
                );
                Err(match why {
                    Failure::Error(problem, place, _) => self.noted(
                        failure,
                        *place,
                        format!("it is no constant: {}", problem.message),
                    ),
                    _ => self.noted(failure, *declaration, "it is declared here"),
                })
            }
            _ => Ok(()),
        }
    }

    fn is_instance(&self, item: Item) -> bool {
        let Item::Function(function) = item else { return false };
        self.program.functions[function].naming.is_in_instance
    }

    /// Adds the chain of instantiation. An error inside the library moves to the user's call.
    fn report_reached(&mut self, mut item: Item, failure: Failure, graph: &Graph) {
        let Failure::Error(problem, mut at, _) = failure else { return };
        let mut problem = Rc::unwrap_or_clone(problem);
        let mut steps = 0;
        while let Item::Function(function) = item
            && (self.is_library(at)
                || steps < CHAIN_LIMIT
                    && (self.is_instance(item) || problem.code == Code::Undefined && steps == 0))
        {
            let name = &self.program.functions[function].naming.source;
            let Some((user, place)) = graph.nodes[&item].origin else {
                problem.notes.push((
                    self.tokens.span(self.program.functions[function].at),
                    format!("in the kernel `{name}`"),
                ));
                break;
            };
            if self.is_library(at) && !self.is_library(place) {
                problem.notes.insert(0, (problem.span, format!("inside the library's `{name}`")));
                (problem.span, at) = (self.tokens.span(place), place);
            } else if !self.is_library(place) {
                problem
                    .notes
                    .push((self.tokens.span(place), format!("in `{name}`, which is used here")));
                steps += 1;
            }
            item = user;
        }
        self.problems.push(problem);
    }
}
