//! Finds lanes that part ways, and are then meant to meet at a warp operation.
//!
//! Since Volta, lanes at different places in a program can take part in one shuffle, if it is of
//! the same kind and has the same mask. Code that runs in turn cannot do that. Mostly such masks
//! just mean that the branch goes by whole warps. So where the analysis cannot prove as much there
//! is a warning, and an error only if the condition plainly goes by lanes.

mod plain;

use std::collections::BTreeSet;
use std::slice;

use rustc_hash::FxHashMap;

use super::levels::Divergence;
use super::module_info::ModuleInfo;
use super::uniformity::{Exit, Facts};
use crate::diagnostics::{Code, Problem};
use crate::ir::{BinaryOp, Block, Expr, ExprKind, FunctionId, Stmt, StmtKind};
use crate::marks::{Collective, Group};
use crate::source::Span;
use plain::{Definitions, Mask};

const SPLITS: &str = "this branch splits a warp, and both sides wait for the whole of it";
const MAY_SPLIT: &str = "lanes that part ways here would meet at different warp operations, so \
                         all lanes of a warp must go the same way";
const HELP: &str =
    "move the warp operation out of the branch, or name only the lanes that reach it";

/// Warp operations, each as its helper's name and its mask.
type Operations<'m> = BTreeSet<(&'m str, Mask)>;

pub struct WarpOperations<'p, 'm> {
    info: &'p ModuleInfo<'m>,
    definitions: FxHashMap<FunctionId, Definitions<'m>>,
    inside: FxHashMap<FunctionId, Operations<'m>>,
    /// What may follow a call of each function, as far as its callers have been checked.
    after: FxHashMap<FunctionId, Operations<'m>>,
}

impl<'p, 'm> WarpOperations<'p, 'm> {
    /// `functions` are those that hold collectives, callees first.
    pub fn new(info: &'p ModuleInfo<'m>, functions: impl Iterator<Item = FunctionId>) -> Self {
        let (definitions, inside, after) = Default::default();
        let mut warp_operations = Self { info, definitions, inside, after };
        for id in functions {
            let function = &info.module.functions[id];
            warp_operations.definitions.insert(id, Definitions::of(info.module, function));
            let mut inside = Operations::new();
            function.body.walk_expressions(&mut |expr| warp_operations.note(id, expr, &mut inside));
            warp_operations.inside.insert(id, inside);
        }
        warp_operations
    }

    /// Checks one version of a function, after its callers.
    pub fn check(&mut self, id: FunctionId, facts: &Facts<'_, 'm>) -> Vec<Problem> {
        if self.inside[&id].is_empty() {
            return Vec::new();
        }
        let after_call = self.after.get(&id).cloned().unwrap_or_default();
        let body = &self.info.module.functions[id].body;
        let mut checker = Checker { warp_operations: self, id, facts, problems: Vec::new() };
        checker.block(body, &after_call);

        let mut skipped = Operations::new();
        for statement in body.statements.iter().rev().filter(|_| !after_call.is_empty()) {
            skipped.extend(checker.in_statements(slice::from_ref(statement)));
            for way_out in facts.jump_divergences(statement) {
                checker.warn(way_out, statement.span, &skipped, &after_call);
            }
        }
        checker.problems
    }

    /// Adds the operations that this very call makes, as far as their masks are known.
    fn note(&self, caller: FunctionId, call: &Expr, found: &mut Operations<'m>) {
        let mask = |argument: &Expr| self.definitions[&caller].mask(argument);
        match &call.kind {
            // What the passes have added has no span, and waits for no more lanes than are there.
            ExprKind::Builtin(id, arguments) if call.span != Span::default() => {
                let builtin = &self.info.module.builtins[*id];
                if builtin.marks.collective().is_some_and(|kind| kind.group() == Group::Warp)
                    && let Some(helper) = builtin.marks.support.first()
                {
                    found.extend(arguments.first().and_then(mask).map(|it| (helper.name, it)));
                }
            }
            ExprKind::Call(callee, arguments) => {
                let inside = self.inside.get(callee).into_iter().flatten();
                found.extend(inside.filter_map(|&(helper, inner)| match inner {
                    Mask::Parameter(index) => Some((helper, mask(&arguments[index])?)),
                    Mask::Constant(_) => Some((helper, inner)),
                }));
            }
            _ => {}
        }
    }
}

/// Walks a function backwards, knowing the operations that may come before the next block barrier.
struct Checker<'c, 'p, 'm> {
    warp_operations: &'c mut WarpOperations<'p, 'm>,
    id: FunctionId,
    facts: &'c Facts<'c, 'm>,
    problems: Vec<Problem>,
}

impl<'m> Checker<'_, '_, 'm> {
    fn in_expression(&self, expr: &Expr) -> Operations<'m> {
        let mut found = Operations::new();
        expr.walk(&mut |part| self.warp_operations.note(self.id, part, &mut found));
        found
    }

    fn in_statements(&self, statements: &[Stmt]) -> Operations<'m> {
        let mut found = Operations::new();
        for statement in statements.iter().filter(|it| self.facts.holds_collective(it)) {
            statement.each_expression(&mut |expr| found.extend(self.in_expression(expr)));
            statement.blocks().for_each(|it| found.extend(self.in_statements(&it.statements)));
        }
        found
    }

    fn block(&mut self, block: &'m Block, after: &Operations<'m>) {
        let mut later = after.clone();
        for (index, statement) in block.statements.iter().enumerate().rev() {
            if let StmtKind::Label(name) = &statement.kind {
                let way = self.facts.exit(Exit::Label(name));
                if way.splits_warps() && !later.is_empty() {
                    let skipped = self.in_statements(&block.statements[..index]);
                    self.warn(way, statement.span, &skipped, &later);
                }
            } else if self.warp_operations.info.is_barrier(statement, Collective::Barrier) {
                later.clear();
            } else if self.facts.holds_collective(statement) {
                self.statement(statement, &later);
                later.extend(self.in_statements(slice::from_ref(statement)));
            }
        }
    }

    fn statement(&mut self, statement: &'m Stmt, later: &Operations<'m>) {
        match &statement.kind {
            StmtKind::If { condition, .. } => {
                let sides = statement.blocks().map(|it| self.in_statements(&it.statements));
                self.branch(condition, sides.collect(), later);
            }
            StmtKind::Switch { value, body } => {
                let cases = body.statements.split(|it| matches!(it.kind, StmtKind::Case(_)));
                let cases = cases.map(|it| self.in_statements(it)).collect();
                self.sides(self.facts.exit(Exit::Break(statement.id())), value.span, cases, later);
            }
            StmtKind::Loop(repeat) => {
                let inside = self.in_statements(slice::from_ref(statement));
                let span = repeat.condition.as_ref().map_or(statement.span, |it| it.span);
                for exit in [Exit::Break(statement.id()), Exit::Continue(statement.id())] {
                    self.warn(self.facts.exit(exit), span, &inside, later);
                }
            }
            _ => {}
        }
        statement.each_expression(&mut |whole| whole.walk(&mut |it| self.expression(it, later)));
        statement.blocks().for_each(|block| self.block(block, later));
    }

    fn expression(&mut self, expr: &Expr, later: &Operations<'m>) {
        match &expr.kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                let sides = vec![self.in_expression(then), self.in_expression(otherwise)];
                self.branch(condition, sides, later);
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, condition, arm) => {
                self.branch(condition, vec![self.in_expression(arm)], later);
            }
            ExprKind::Call(callee, _) if self.warp_operations.inside.contains_key(callee) => {
                let constant = later.iter().filter(|(_, it)| matches!(it, Mask::Constant(_)));
                self.warp_operations.after.entry(*callee).or_default().extend(constant);
            }
            _ => {}
        }
    }

    fn branch(&mut self, condition: &Expr, sides: Vec<Operations<'m>>, later: &Operations<'m>) {
        let is_whole = |(_, mask): &(&str, Mask)| *mask == Mask::Constant(u32::MAX);
        if sides.iter().filter(|side| side.iter().any(is_whole)).count() > 1
            && self.warp_operations.definitions[&self.id].splits_warps(condition)
        {
            self.problems.push(Problem::new(Code::Divergence, condition.span, SPLITS).help(HELP));
        } else if sides.iter().any(|side| !side.is_empty()) {
            self.sides(self.facts.value(condition), condition.span, sides, later);
        }
    }

    fn sides(
        &mut self,
        way: Divergence,
        at: Span,
        sides: Vec<Operations<'m>>,
        later: &Operations<'m>,
    ) {
        let mut elsewhere = later.clone();
        for side in sides {
            self.warn(way, at, &side, &elsewhere);
            elsewhere.extend(side);
        }
    }

    /// Warns if `way` may lead some lanes of a warp to `here`, and others to the like `elsewhere`.
    fn warn(&mut self, way: Divergence, at: Span, here: &Operations, elsewhere: &Operations) {
        let is_known = self.problems.last().is_some_and(|it| it.span == at);
        if way.splits_warps() && !here.is_disjoint(elsewhere) && !is_known {
            self.problems.push(Problem::new(Code::Portability, at, MAY_SPLIT).help(HELP));
        }
    }
}
