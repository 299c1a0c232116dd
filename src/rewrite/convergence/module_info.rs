//! What is known of functions and builtins from outside, and of an expression by itself.

use rustc_hash::FxHashMap;

use super::levels::Level;
use crate::ir::{
    BinaryOp, Block, BuiltinId, Expr, ExprKind, Function, FunctionId, Module, NodeMap, Stmt,
    StmtKind, WorkItem,
};
use crate::marks::{Collective, Group};

/// Whether a loop's body has a `continue` that belongs to it.
pub fn continues(body: &Block) -> bool {
    body.statements.iter().any(|statement| match &statement.kind {
        StmtKind::Continue => true,
        StmtKind::Block(body) | StmtKind::Switch { body, .. } => continues(body),
        StmtKind::If { then, otherwise, .. } => continues(then) || otherwise.iter().any(continues),
        _ => false,
    })
}

/// What callers need to know of a function.
pub struct Summary {
    /// The widest collective that it reaches.
    pub group: Option<Group>,
    /// How its result varies when no argument does.
    pub result: Level,
    pub parameters: Vec<ParameterSummary>,
    /// It only returns a speculatable expression.
    pub is_speculatable: bool,
    /// Paths with and without a collective may join where it returns.
    pub may_skip_collectives: bool,
}

pub struct ParameterSummary {
    pub bears_on_result: bool,
    pub is_captured: bool,
}

/// Stands for a function that is called before it is analysed, as only a recursive one is.
static OPAQUE: Summary = Summary {
    group: None,
    result: Level::Divergent,
    parameters: Vec::new(),
    is_speculatable: false,
    may_skip_collectives: false,
};

impl Summary {
    pub fn captures(&self, index: usize) -> bool {
        self.parameters.get(index).is_none_or(|parameter| parameter.is_captured)
    }

    pub fn depends_on(&self, index: usize) -> bool {
        self.parameters.get(index).is_none_or(|parameter| parameter.bears_on_result)
    }
}

/// A module, and the summaries of the functions that are analysed so far.
pub struct ModuleInfo<'m> {
    pub module: &'m Module,
    pub summaries: FxHashMap<FunctionId, Summary>,
}

impl<'m> ModuleInfo<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, summaries: FxHashMap::default() }
    }

    pub fn summary(&self, id: FunctionId) -> &Summary {
        self.summaries.get(&id).unwrap_or(&OPAQUE)
    }

    pub fn is_pure(&self, id: BuiltinId) -> bool {
        self.module.builtins[id].marks.is_pure
    }

    pub fn collective(&self, id: BuiltinId) -> Option<Collective> {
        self.module.builtins[id].marks.collective()
    }

    /// Whether the statement is just a barrier of this kind.
    pub fn is_barrier(&self, statement: &Stmt, kind: Collective) -> bool {
        matches!(&statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Builtin(id, _), .. })
            if self.collective(*id) == Some(kind))
    }

    /// The threads that this very operation waits for, whatever its operands do.
    pub fn group_of(&self, expr: &Expr) -> Option<Group> {
        match expr.kind {
            ExprKind::Builtin(id, _) => self.collective(id).map(Collective::group),
            ExprKind::Call(id, _) => self.summary(id).group,
            _ => None,
        }
    }

    /// Whether an inactive work-item may evaluate it: it touches no memory and cannot fail.
    pub fn is_speculatable(&self, expr: &Expr) -> bool {
        if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = &expr.kind {
            return self.is_speculatable_address(place);
        }
        let mut is_speculatable = self.is_speculatable_operation(expr);
        expr.each_operand(&mut |operand| {
            is_speculatable = is_speculatable && self.is_speculatable(operand)
        });
        is_speculatable
    }

    fn is_speculatable_address(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(_) => true,
            ExprKind::Member(whole, _) => self.is_speculatable_address(whole),
            ExprKind::Dereference(pointer) => self.is_speculatable(pointer),
            ExprKind::Index(pointer, index) => {
                self.is_speculatable(pointer) && self.is_speculatable(index)
            }
            _ => self.is_speculatable(place),
        }
    }

    /// Whether the operation is speculatable, given its operands' values.
    pub fn is_speculatable_operation(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        match &expr.kind {
            Integer(..)
            | Float(..)
            | String(_)
            | Null
            | Constant(_)
            | SizeOf(_)
            | Local(_)
            | WorkItem(..)
            | Member(..)
            | Cast { .. }
            | Unary(..)
            | Conditional(..)
            | Comma(..)
            | Composite(_)
            | Union(..) => true,
            Binary(op, _, right) => self.cannot_trap(*op, right),
            Call(id, _) => self.summary(*id).is_speculatable,
            Builtin(id, arguments) => {
                self.is_pure(*id) && arguments.iter().all(|it| it.ty.as_pointer().is_none())
            }
            Global(_)
            | Index(..)
            | Dereference(_)
            | AddressOf(_)
            | Decay(_)
            | Assign(..)
            | Step { .. } => false,
        }
    }

    /// Whether all that it does is to give a variable a speculatable value.
    pub fn is_speculatable_update(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Step { target, .. } => matches!(target.kind, ExprKind::Local(_)),
            ExprKind::Assign(op, target, value) => {
                matches!(target.kind, ExprKind::Local(_))
                    && op.is_none_or(|op| self.cannot_trap(op, value))
                    && self.is_speculatable(value)
            }
            _ => false,
        }
    }

    pub fn cannot_trap(&self, op: BinaryOp, right: &Expr) -> bool {
        !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
            || right.ty.as_scalar().is_some_and(|scalar| scalar.is_float())
            || self.is_positive(right)
    }

    fn is_positive(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Integer(value, _) => *value > 0,
            ExprKind::SizeOf(_) | ExprKind::WorkItem(WorkItem::BlockDim | WorkItem::GridDim, _) => {
                true
            }
            ExprKind::Constant(id) => self.is_positive(&self.module.constants[*id].value),
            ExprKind::Cast { operand, .. } => {
                expr.ty.as_scalar().is_some_and(|to| to.size() >= 4) && self.is_positive(operand)
            }
            _ => false,
        }
    }
}

/// The widest collective that each statement and expression of one function holds, at any depth.
#[derive(Default)]
pub struct Collectives {
    statements: NodeMap<Option<Group>>,
    expressions: NodeMap<Option<Group>>,
}

impl Collectives {
    pub fn find(info: &ModuleInfo, function: &Function) -> Self {
        let mut found = Self::default();
        found.note_block(info, &function.body);
        found
    }

    pub fn in_expression(&self, expr: &Expr) -> Option<Group> {
        self.expressions[expr.id()]
    }

    pub fn in_statement(&self, statement: &Stmt) -> Option<Group> {
        self.statements[statement.id()]
    }

    pub fn in_block(&self, block: &Block) -> Option<Group> {
        block.statements.iter().filter_map(|statement| self.in_statement(statement)).max()
    }

    fn note_block(&mut self, info: &ModuleInfo, block: &Block) -> Option<Group> {
        block.statements.iter().filter_map(|it| self.note_statement(info, it)).max()
    }

    fn note_statement(&mut self, info: &ModuleInfo, statement: &Stmt) -> Option<Group> {
        let mut group = match &statement.kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.note_block(info, body),
            StmtKind::If { then, otherwise, .. } => {
                let other = otherwise.as_ref().and_then(|it| self.note_block(info, it));
                other.max(self.note_block(info, then))
            }
            StmtKind::Loop(repeat) => {
                let init = repeat.init.as_ref().and_then(|it| self.note_statement(info, it));
                init.max(self.note_block(info, &repeat.body))
            }
            _ => None,
        };
        statement.each_expression(&mut |it| group = group.max(self.note_expression(info, it)));
        self.statements.insert(statement.id(), group);
        group
    }

    fn note_expression(&mut self, info: &ModuleInfo, expr: &Expr) -> Option<Group> {
        let mut group = info.group_of(expr);
        expr.each_operand(&mut |it| group = group.max(self.note_expression(info, it)));
        self.expressions.insert(expr.id(), group);
        group
    }
}
