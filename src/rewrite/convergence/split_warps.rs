//! Finds branches whose two sides are meant to meet at a warp operation.
//!
//! Since Volta, lanes on different sides of a branch can take part in one shuffle, by each naming
//! the whole warp in its mask. Sides that run in turn cannot. Mostly such masks just mean that the
//! branch goes by whole warps, so we object only where its condition plainly goes by lanes.

use rustc_hash::FxHashMap;

use super::exposure::variable_of;
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, Function, LocalId, Module, StmtKind, UnaryOp, WorkItem,
};

/// How many variables deep a condition is followed.
const REACH: u32 = 4;

pub fn check(module: &Module, function: &Function) -> Vec<Problem> {
    let lanes = Lanes::new(module, function);
    let mut problems = Vec::new();
    function.body.walk_statements(&mut |statement| {
        if let StmtKind::If { condition, then, otherwise: Some(otherwise) } = &statement.kind
            && lanes.splits_warps(condition, REACH)
            && lanes.waits_for_whole_warp(then)
            && lanes.waits_for_whole_warp(otherwise)
        {
            let message = "this branch splits a warp, and both sides wait for the whole of it";
            let problem = Problem::new(Code::Divergence, condition.span, message);
            problems.push(problem.help("move the warp operation out of the branch"));
        }
    });
    problems
}

struct Lanes<'m> {
    module: &'m Module,
    /// The initialisers of the variables that are never assigned.
    definitions: FxHashMap<LocalId, Expr>,
}

impl<'m> Lanes<'m> {
    fn new(module: &'m Module, function: &Function) -> Self {
        let mut definitions = FxHashMap::default();
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Declare(variables) = &statement.kind {
                definitions
                    .extend(variables.iter().filter_map(|(id, it)| Some((*id, it.clone()?))));
            }
        });
        function.body.walk_expressions(&mut |expr| {
            if let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &expr.kind {
                variable_of(target).and_then(|id| definitions.remove(&id));
            }
        });
        Self { module, definitions }
    }

    /// What an expression stands for, behind casts and names.
    fn resolve<'e>(&'e self, expr: &'e Expr, reach: u32) -> (&'e ExprKind, u32) {
        match &expr.kind {
            ExprKind::Cast { operand, .. } => self.resolve(operand, reach),
            ExprKind::Constant(id) => self.resolve(&self.module.constants[*id].value, reach),
            ExprKind::Local(id) if reach > 0 && self.definitions.contains_key(id) => {
                self.resolve(&self.definitions[id], reach - 1)
            }
            kind => (kind, reach),
        }
    }

    fn constant(&self, expr: &Expr, reach: u32) -> Option<u32> {
        match self.resolve(expr, reach) {
            (ExprKind::Integer(value, _), _) => Some(*value as u32),
            (ExprKind::Unary(UnaryOp::Complement, it), reach) => Some(!self.constant(it, reach)?),
            (ExprKind::Unary(UnaryOp::Negate, it), reach) => {
                Some(self.constant(it, reach)?.wrapping_neg())
            }
            _ => None,
        }
    }

    /// Whether it is a sum with `threadIdx.x`, and so goes up by one from lane to lane.
    fn counts_lanes(&self, expr: &Expr, reach: u32) -> bool {
        match self.resolve(expr, reach) {
            (ExprKind::WorkItem(WorkItem::ThreadIdx, 0), _) => true,
            (ExprKind::Binary(BinaryOp::Add, a, b), reach) => {
                self.counts_lanes(a, reach) || self.counts_lanes(b, reach)
            }
            _ => false,
        }
    }

    fn splits_warps(&self, condition: &Expr, reach: u32) -> bool {
        let (op, left, right, reach) = match self.resolve(condition, reach) {
            (ExprKind::Unary(UnaryOp::Not, it), reach) => return self.splits_warps(it, reach),
            (ExprKind::Binary(op, left, right), reach) => (op, left, right, reach),
            _ => return false,
        };
        let Some(number) = self.constant(right, reach) else { return false };
        let is_index =
            matches!(self.resolve(left, reach).0, ExprKind::WorkItem(WorkItem::ThreadIdx, 0));
        match op {
            BinaryOp::Remainder => (2..=32).contains(&number) && self.counts_lanes(left, reach),
            BinaryOp::BitAnd => (1..32).contains(&number) && self.counts_lanes(left, reach),
            BinaryOp::Less | BinaryOp::GreaterEqual if is_index => number % 32 != 0,
            BinaryOp::LessEqual | BinaryOp::Greater if is_index => number % 32 != 31,
            BinaryOp::Equal | BinaryOp::NotEqual if is_index => true,
            _ => self.splits_warps(left, reach),
        }
    }

    fn waits_for_whole_warp(&self, side: &Block) -> bool {
        let mut waits = false;
        side.walk_expressions(&mut |expr| {
            let (name, arguments) = match &expr.kind {
                ExprKind::Builtin(id, list) => (&self.module.builtins[*id].name, list),
                ExprKind::Call(id, list) if self.module.functions[*id].origin.is_library => {
                    (&self.module.functions[*id].name, list)
                }
                _ => return,
            };
            waits |= (name.ends_with("_sync") || name == "__syncwarp")
                && arguments.first().and_then(|mask| self.constant(mask, REACH)) == Some(u32::MAX);
        });
        waits
    }
}
