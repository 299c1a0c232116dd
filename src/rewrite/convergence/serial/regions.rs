//! Finds the runs of statements that are worth a routine, and makes each a block.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::scratch::STAGING_WORDS;
use super::arithmetic::{Arithmetic, is_empty};
use super::routine::Routine;
use super::{Plan, ShuffleRegions};
use crate::ir::build::{decay, declare, element, local, variable};
use crate::ir::{
    Block, Comments, Expr, ExprKind, Function, FunctionId, LocalId, Module, Origin, Space, Stmt,
    StmtKind, Type, build,
};

/// With fewer words to exchange, a routine's two barriers save none.
const LEAST_EXCHANGES: usize = 3;

pub fn mark(
    module: &mut Module,
    id: FunctionId,
    arithmetic: &Arithmetic,
    found: &mut ShuffleRegions,
) {
    let mut source = mem::take(&mut module.functions[id]);
    let mut body = mem::take(&mut source.body);
    let (uses, constants) = (count_uses(&body), FxHashMap::default());
    let mut finder = Finder { module, arithmetic, found, source, uses, constants };
    finder.find_constants(&body);
    finder.block(&mut body);
    module.functions[id] = Function { body, ..finder.source };
}

struct Finder<'a> {
    module: &'a mut Module,
    arithmetic: &'a Arithmetic,
    found: &'a mut ShuffleRegions,
    /// The function, less its body.
    source: Function,
    uses: FxHashMap<LocalId, usize>,
    constants: FxHashMap<LocalId, Expr>,
}

impl Finder<'_> {
    fn routine(&self) -> Routine<'_> {
        let helpers = &self.found.helpers;
        Routine::new(self.module, self.arithmetic, helpers, &self.source, &self.constants)
    }

    fn find_constants(&mut self, body: &Block) {
        body.walk_statements(&mut |statement| {
            let StmtKind::Declare(variables) = &statement.kind else { return };
            for (id, value) in variables {
                let value = value.as_ref().filter(|_| self.source.locals[*id].is_const);
                // One that names another is left out, or a chain of them could grow without bound.
                let value = value.filter(|it| !names_variable(it) && self.routine().is_shared(it));
                self.constants.extend(value.map(|value| (*id, value.clone())));
            }
        });
    }

    fn block(&mut self, block: &mut Block) {
        // The run so far begins with a shuffle, and its first `length` statements end with one.
        let (mut run, mut length) = (Vec::new(), 0);
        for mut statement in mem::take(&mut block.statements) {
            let mut routine = self.routine();
            let fits = routine.build(std::slice::from_ref(&statement)).is_some();
            let shuffles = routine.exchanges > 0;
            if fits && (shuffles || !run.is_empty()) {
                run.push(statement);
                length = if shuffles { run.len() } else { length };
                continue;
            }
            self.end_run(mem::take(&mut run), mem::take(&mut length), &mut block.statements);
            if !fits {
                self.look_into(&mut statement);
            }
            block.statements.push(statement);
        }
        self.end_run(run, length, &mut block.statements);
    }

    fn look_into(&mut self, statement: &mut Stmt) {
        match &mut statement.kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.block(body),
            StmtKind::Loop(repeat) => self.block(&mut repeat.body),
            StmtKind::If { then, otherwise, .. } => {
                self.block(then);
                otherwise.iter_mut().for_each(|block| self.block(block));
            }
            _ => {}
        }
    }

    /// A run that needs more staging than there is is tried in halves.
    fn end_run(&mut self, mut run: Vec<Stmt>, length: usize, output: &mut Vec<Stmt>) {
        let rest = run.split_off(length);
        let mut run = Block::from(run);
        let used_later = self.used_elsewhere(&run);
        if let Some(plan) = self.plan(&run, &used_later) {
            self.enclose(run, plan, &used_later, output);
        } else if length > 1 {
            let second = run.statements.split_off(length / 2);
            self.end_run(run.statements, length / 2, output);
            self.end_run(second, length - length / 2, output);
        } else {
            output.extend(run.statements);
        }
        output.extend(rest);
    }

    /// The variables that a run declares for the statements after it.
    fn used_elsewhere(&self, run: &Block) -> FxHashSet<LocalId> {
        let inside = count_uses(run);
        let declared = run.statements.iter().flat_map(|statement| match &statement.kind {
            StmtKind::Declare(variables) => &variables[..],
            _ => &[],
        });
        declared.map(|(id, _)| *id).filter(|id| inside.get(id) != self.uses.get(id)).collect()
    }

    fn plan(&mut self, run: &Block, used_later: &FxHashSet<LocalId>) -> Option<Plan> {
        let mut routine = self.routine();
        let work = routine.build(&run.statements)?;
        let has_constant = used_later.iter().any(|id| self.constants.contains_key(id));
        (routine.exchanges >= LEAST_EXCHANGES && !has_constant).then_some(())?;

        let Routine { mut function, active, arrays, declared, written, .. } = routine;
        let warp = function.locals.alloc(variable("warp", Type::UINT));
        let helpers = &self.found.helpers;
        let transfer = |builtin, array, word| {
            let first = decay(local(&function, array), Space::Private);
            let arguments = vec![first, build::int(word), local(&function, warp)];
            build::call_builtin(builtin, arguments, Type::Void).into_statement()
        };
        let mut body = vec![declare(active, None), transfer(helpers.collect, active, 0)];
        let (mut deliveries, mut sent, mut received) = (Vec::new(), Vec::new(), Vec::new());
        let mut word = 1;
        for (value, array) in arrays {
            body.push(declare(array, None));
            let ty = element(&function.locals[array].ty);
            let id = if let ExprKind::Local(id) = value.kind { Some(id) } else { None };
            let is_outer = id.is_none_or(|id| !declared.contains(&id));
            let result = id.filter(|id| {
                let may_change = is_outer && !self.source.locals[*id].is_const;
                written.contains(id) && (may_change || used_later.contains(id))
            });
            if is_empty(self.module, ty) || (!is_outer && result.is_none()) {
                continue;
            }
            if is_outer {
                body.push(transfer(helpers.collect, array, word));
                sent.push((value, word));
            }
            deliveries.extend(result.map(|_| transfer(helpers.deliver, array, word)));
            received.extend(result.map(|id| (id, word)));
            word += self.module.size_and_alignment(ty).0.div_ceil(4);
        }
        (word <= STAGING_WORDS.into() && !received.is_empty()).then_some(())?;
        body.extend(work.statements.into_iter().chain(deliveries));

        // Other devices need not compile it. Inlined, its arrays would be kept for each work-item.
        let condition = build::call_builtin(helpers.is_serial, Vec::new(), Type::BOOL);
        let body = build::statement(StmtKind::If { condition, then: body.into(), otherwise: None });
        let comment = format!("// The shuffles of `{}`, for a whole warp.", self.source.name);
        let routine = self.module.functions.alloc(Function {
            name: format!("{}_for_warp", self.source.name),
            origin: Origin {
                comments: Comments { before: vec![comment], after: None },
                marks: Default::default(),
                ..self.source.origin.clone()
            },
            parameters: vec![warp],
            body: vec![body].into(),
            is_no_inline: true,
            ..function
        });
        Some(Plan { routine, sent, received })
    }

    /// Puts a run in a block, before which go the declarations that later statements need.
    fn enclose(
        &mut self,
        mut run: Block,
        plan: Plan,
        used_later: &FxHashSet<LocalId>,
        output: &mut Vec<Stmt>,
    ) {
        let before = mem::take(&mut run.statements[0].comments.before);
        let (index, first) = (build::int(self.found.plans.len() as u64), output.len());
        self.found.plans.push(plan);
        let mut inside =
            vec![build::call_builtin(self.found.opening, vec![index], Type::Void).into_statement()];
        for statement in run.statements {
            let variables = match statement.kind {
                StmtKind::Declare(list) if list.iter().any(|it| used_later.contains(&it.0)) => list,
                _ => {
                    inside.push(statement);
                    continue;
                }
            };
            let mut comments = statement.comments;
            for (id, value) in variables {
                let mut part = if used_later.contains(&id) {
                    self.source.locals[id].is_const = false;
                    output.push(declare(id, None));
                    let Some(value) = value else { continue };
                    local(&self.source, id).assign(value).into_statement()
                } else {
                    declare(id, value)
                };
                part.comments = mem::take(&mut comments);
                inside.push(part);
            }
        }
        output.push(build::statement(StmtKind::Block(inside.into())));
        output[first].comments.before = before;
    }
}

fn count_uses(block: &Block) -> FxHashMap<LocalId, usize> {
    let mut uses = FxHashMap::default();
    block.walk_expressions(&mut |expr| {
        if let ExprKind::Local(id) = expr.kind {
            *uses.entry(id).or_default() += 1;
        }
    });
    uses
}

fn names_variable(expr: &Expr) -> bool {
    let mut names = false;
    expr.walk(&mut |part| names |= matches!(part.kind, ExprKind::Local(_)));
    names
}
