//! What masks and conditions plainly are, behind the variables that are never assigned.

use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Expr, ExprKind, Function, LocalId, Module, StmtKind, UnaryOp, WorkItem};

/// How many variables deep an expression is followed.
const REACH: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mask {
    Constant(u32),
    /// Whatever the function is given at this position.
    Parameter(usize),
}

pub struct Definitions<'m> {
    module: &'m Module,
    /// The initialisers of the variables that are never assigned.
    definitions: FxHashMap<LocalId, Expr>,
    /// The positions of such parameters.
    parameters: FxHashMap<LocalId, usize>,
}

impl<'m> Definitions<'m> {
    pub fn of(module: &'m Module, function: &Function) -> Self {
        let mut definitions = FxHashMap::default();
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Declare(variables) = &statement.kind {
                definitions
                    .extend(variables.iter().filter_map(|(id, it)| Some((*id, it.clone()?))));
            }
        });
        let mut parameters: FxHashMap<_, _> =
            function.parameters.iter().copied().zip(0..).collect();
        function.body.walk_expressions(&mut |expr| {
            if let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &expr.kind
                && let Some(id) = target.local_under_members()
            {
                definitions.remove(&id);
                parameters.remove(&id);
            }
        });
        Self { module, definitions, parameters }
    }

    /// A mask that is computed, as by a vote, is taken to name the lanes that are there.
    pub fn mask(&self, mask: &Expr) -> Option<Mask> {
        match self.resolve(mask, REACH).0 {
            ExprKind::Local(id) => self.parameters.get(id).copied().map(Mask::Parameter),
            _ => self.constant(mask, REACH).map(Mask::Constant),
        }
    }

    pub fn splits_warps(&self, condition: &Expr) -> bool {
        self.tests_lane(condition, REACH)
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
            (ExprKind::Call(id, arguments), reach) if arguments.is_empty() && reach > 0 => {
                let mut statements = self.module.functions[*id].body.statements.iter();
                let first = statements.find(|it| !matches!(it.kind, StmtKind::Empty))?;
                let StmtKind::Return(Some(value)) = &first.kind else { return None };
                self.constant(value, 0)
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

    fn tests_lane(&self, condition: &Expr, reach: u32) -> bool {
        let (op, left, right, reach) = match self.resolve(condition, reach) {
            (ExprKind::Unary(UnaryOp::Not, it), reach) => return self.tests_lane(it, reach),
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
            _ => self.tests_lane(left, reach),
        }
    }
}
