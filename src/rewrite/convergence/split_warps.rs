//! Finds branches whose two sides are meant to meet at a warp operation.
//!
//! Since Volta, lanes on different sides of a branch can take part in one shuffle, by each naming
//! the whole warp in its mask. Sides that run in turn cannot. Mostly such masks just mean that the
//! branch goes by whole warps, so we object only where its condition plainly goes by lanes, and warn
//! where it tests a value that each lane has loaded from a place of its own.

use rustc_hash::FxHashMap;

use super::exposure::variable_of;
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, Function, LocalId, Module, Stmt, StmtKind, UnaryOp, WorkItem,
};

/// How many variables deep a condition is followed.
const REACH: u32 = 4;

const SPLITS: &str = "this branch splits a warp, and both sides wait for the whole of it";
const MAY_SPLIT: &str = "both sides of this branch wait for the whole warp, so all lanes of a warp \
                         must take the same one";

pub fn check(module: &Module, function: &Function) -> Vec<Problem> {
    let mut settled = Lanes { module, definitions: FxHashMap::default() };
    function.body.walk_statements(&mut |statement| settled.define(statement));
    function.body.walk_statements(&mut |statement| settled.forget_assigned(statement));
    let mut so_far = Lanes { module, definitions: FxHashMap::default() };
    let mut problems = Vec::new();
    function.body.walk_statements(&mut |statement| {
        let mut judge = |condition: &Expr, sides_wait: &dyn Fn() -> bool| {
            let (code, message) = if settled.splits_warps(condition, REACH) {
                (Code::Divergence, SPLITS)
            } else if so_far.loads_by_lane(condition, REACH) {
                (Code::Portability, MAY_SPLIT)
            } else {
                return;
            };
            if sides_wait() {
                let problem = Problem::new(code, condition.span, message);
                problems.push(problem.help("move the warp operation out of the branch"));
            }
        };
        if let StmtKind::If { condition, then, otherwise: Some(otherwise) } = &statement.kind {
            judge(condition, &|| settled.block_waits(then) && settled.block_waits(otherwise));
        }
        statement.each_expression(&mut |whole| {
            whole.walk(&mut |expr| {
                if let ExprKind::Conditional(condition, then, otherwise) = &expr.kind {
                    judge(condition, &|| settled.waits(then) && settled.waits(otherwise));
                }
            });
        });
        so_far.define(statement);
        so_far.forget_assigned(statement);
    });
    problems
}

struct Lanes<'m> {
    module: &'m Module,
    /// The initialisers of the variables that have not been assigned.
    definitions: FxHashMap<LocalId, Expr>,
}

impl Lanes<'_> {
    fn define(&mut self, statement: &Stmt) {
        if let StmtKind::Declare(variables) = &statement.kind {
            let initialised = variables.iter().filter_map(|(id, it)| Some((*id, it.clone()?)));
            self.definitions.extend(initialised);
        }
    }

    fn forget_assigned(&mut self, statement: &Stmt) {
        statement.each_expression(&mut |whole| {
            whole.walk(&mut |expr| {
                if let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &expr.kind {
                    variable_of(target).and_then(|id| self.definitions.remove(&id));
                }
            });
        });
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

    /// Whether it is plain arithmetic on something like `data[threadIdx.x]`. What has been through a
    /// call may be a vote or a sum, on which the lanes agree.
    fn loads_by_lane(&self, expr: &Expr, reach: u32) -> bool {
        match self.resolve(expr, reach) {
            (ExprKind::Index(_, index), reach) => {
                self.counts_lanes(index, reach) || self.loads_by_lane(index, reach)
            }
            (ExprKind::Unary(_, it) | ExprKind::Member(it, _), reach) => {
                self.loads_by_lane(it, reach)
            }
            (ExprKind::Binary(_, a, b), reach) => {
                self.loads_by_lane(a, reach) || self.loads_by_lane(b, reach)
            }
            _ => false,
        }
    }

    fn block_waits(&self, side: &Block) -> bool {
        let mut waits = false;
        side.walk_statements(&mut |it| it.each_expression(&mut |expr| waits |= self.waits(expr)));
        waits
    }

    /// Whether it holds an operation that waits for the whole warp.
    fn waits(&self, side: &Expr) -> bool {
        let mut waits = false;
        side.walk(&mut |expr| {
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
