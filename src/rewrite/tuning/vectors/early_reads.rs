//! Reads components before a run of stores to other components.
//!
//! In `p[i].x += v[i].x; p[i].y += v[i].y;` the store to `x` cannot change any vector's `y`, as
//! vectors are aligned to their size. nvcc sees that, and makes one load and one store of each
//! vector. An OpenCL compiler sees only pointers that may overlap, unless the reads come first.

use la_arena::Arena;
use rustc_hash::FxHashSet;

use crate::ir::{
    BinaryOp, Block, Builtin, Expr, ExprKind, Space, Stmt, StmtKind, StructId, Type, Variable,
    build,
};

pub struct EarlyReads<'p> {
    pub builtins: &'p Arena<Builtin>,
    pub vectors: &'p FxHashSet<StructId>,
    pub locals: &'p mut Arena<Variable>,
}

/// Consecutive statements that store components of one type of vector.
struct Run {
    vector: Type,
    start: usize,
    stored: Vec<usize>,
    reads: Vec<Stmt>,
}

impl EarlyReads<'_> {
    pub(super) fn function(&mut self, body: &mut Block) {
        self.block(body);
        body.walk_statements_mut(&mut |statement| match &mut statement.kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.block(body),
            StmtKind::If { then, otherwise, .. } => {
                [Some(then), otherwise.as_mut()].into_iter().flatten().for_each(|it| self.block(it))
            }
            StmtKind::Loop(repeat) => self.block(&mut repeat.body),
            _ => {}
        });
    }

    fn block(&mut self, block: &mut Block) {
        let mut run: Option<Run> = None;
        for mut statement in std::mem::take(&mut block.statements) {
            let store = self.store(&mut statement);
            let vector = store.as_ref().map(|(vector, ..)| vector);
            if let Some(ended) = run.take_if(|run| Some(&run.vector) != vector) {
                block.statements.splice(ended.start..ended.start, ended.reads);
            }
            if let Some((vector, index, value)) = store {
                let start = block.statements.len();
                let run = run.get_or_insert(Run { vector, start, stored: vec![], reads: vec![] });
                if !run.stored.is_empty() {
                    self.read_early(value, run);
                }
                run.stored.push(index);
            }
            block.statements.push(statement);
        }
        if let Some(ended) = run {
            block.statements.splice(ended.start..ended.start, ended.reads);
        }
    }

    /// The vector's type, the component and the value, if the statement only stores a component.
    fn store<'s>(&self, statement: &'s mut Stmt) -> Option<(Type, usize, &'s mut Expr)> {
        let StmtKind::Expr(Expr { kind: ExprKind::Assign(_, target, value), .. }) =
            &mut statement.kind
        else {
            return None;
        };
        let (vector, index) = self.global_component(target)?;
        (self.is_pure(target) && self.is_pure(value))
            .then(|| (vector.ty.clone(), index, &mut **value))
    }

    fn read_early(&mut self, expr: &mut Expr, run: &mut Run) {
        if let Some((vector, index)) = self.global_component(expr)
            && vector.ty == run.vector
            && !run.stored.contains(&index)
            && !address_reads_memory(vector)
        {
            let name = format!("early_{}", ["x", "y", "z", "w"][index]);
            let id = self.locals.alloc(build::variable(name, expr.ty.clone()));
            let read = std::mem::replace(expr, Expr::local(id, expr.ty.clone()));
            run.reads.push(build::declare(id, Some(read)));
        } else if !matches!(
            expr.kind,
            ExprKind::Conditional(..)
                | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)
                | ExprKind::AddressOf(_)
        ) {
            expr.each_operand_mut(&mut |operand| self.read_early(operand, run));
        }
    }

    fn global_component<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, usize)> {
        let ExprKind::Member(vector, index) = &expr.kind else { return None };
        vector.ty.as_struct().filter(|id| self.vectors.contains(id))?;
        let (ExprKind::Index(pointer, _) | ExprKind::Dereference(pointer)) = &vector.kind else {
            return None;
        };
        let memory = pointer.ty.as_pointer()?;
        (memory.space == Space::Global && !memory.is_volatile).then_some((vector, *index))
    }

    fn is_pure(&self, expr: &Expr) -> bool {
        let mut is_pure = true;
        expr.walk(&mut |part| {
            is_pure &= match part.kind {
                ExprKind::Builtin(id, _) => self.builtins[id].marks.is_pure,
                ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::Step { .. } => false,
                _ => true,
            }
        });
        is_pure
    }
}

fn address_reads_memory(place: &Expr) -> bool {
    let mut reads = false;
    place.each_operand(&mut |operand| {
        reads |= operand
            .contains(|part| matches!(part.kind, ExprKind::Index(..) | ExprKind::Dereference(_)));
    });
    reads
}
